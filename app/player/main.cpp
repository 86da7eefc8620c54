// recordscope-player RATE CHANNELS plays the float32 samples on its input. It prints how many microseconds it has
// played, a line at a time; if it fails, the last line of its error output says why.
#include <QAudioSink>
#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QMediaDevices>
#include <QThread>
#include <cstdio>

namespace {

int refuse(const char* why) {
  std::fprintf(stderr, "%s\n", why);
  return 1;
}

void waitAndReport(const QAudioSink& sink) {
  QThread::msleep(20);
  QCoreApplication::processEvents();
  std::printf("%lld\n", sink.processedUSecs());
  std::fflush(stdout);
}

bool hasFailed(const QAudioSink& sink) {
  return sink.error() != QAudio::NoError && sink.error() != QAudio::UnderrunError;
}

bool play(const QAudioSink& sink, QIODevice& output, const QByteArray& samples) {
  for (qint64 done = 0; done < samples.size();) {
    const qint64 written = sink.bytesFree() > 0 ? output.write(samples.constData() + done, samples.size() - done) : 0;
    if (written < 0 || hasFailed(sink)) return false;
    if (written == 0) waitAndReport(sink);
    done += written;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  QAudioFormat format;
  format.setSampleFormat(QAudioFormat::Float);
  format.setSampleRate(QCoreApplication::arguments().value(1).toInt());
  format.setChannelCount(QCoreApplication::arguments().value(2).toInt());
  if (!format.isValid()) return refuse("usage: recordscope-player RATE CHANNELS");
  const QAudioDevice device = QMediaDevices::defaultAudioOutput();
  if (device.isNull()) return refuse("there is no audio device to play the sound on");
  QAudioSink sink(device, format);
  QIODevice* output = sink.start();
  if (output == nullptr || hasFailed(sink)) return refuse("the audio device does not take this sample rate");

  QByteArray piece(format.bytesForFrames(256), '\0');
  qint64 frames = 0;
  while (const auto size = static_cast<qsizetype>(std::fread(piece.data(), 1, piece.size(), stdin))) {
    if (!play(sink, *output, piece.first(size))) return refuse("the audio device stopped playing");
    frames += size / format.bytesPerFrame();
  }
  // What is buffered is lost when the sink closes, so silence follows until the end has been heard.
  const qint64 heard = frames * 1'000'000 / format.sampleRate() + 200'000;
  piece.fill('\0');
  for (const QDeadlineTimer patience(5000); sink.processedUSecs() < heard && !patience.hasExpired();) {
    if (!play(sink, *output, piece)) break;
  }
  return 0;
}
