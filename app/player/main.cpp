// recordscope-player RATE CHANNELS plays the float32 samples on its input. It prints how many microseconds it has
// played, a line at a time; if it fails, the last line of its error output says why.
#include <QAudioSink>
#include <QCoreApplication>
#include <QMediaDevices>
#include <QThread>
#include <cstdio>
#include <vector>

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

  std::vector<char> piece(format.bytesForFrames(256));
  while (const auto size = static_cast<qint64>(std::fread(piece.data(), 1, piece.size(), stdin))) {
    for (qint64 done = 0; done < size;) {
      const qint64 written = sink.bytesFree() > 0 ? output->write(piece.data() + done, size - done) : 0;
      if (written < 0 || hasFailed(sink)) return refuse("the audio device stopped playing");
      if (written == 0) waitAndReport(sink);
      done += written;
    }
  }
  // A sound shorter than the device's buffer starts only once that is full, and the end must not be cut off.
  const QByteArray silence(sink.bufferSize() + format.bytesForDuration(200'000), '\0');
  for (qint64 done = 0; done < silence.size() && !hasFailed(sink); waitAndReport(sink)) {
    done += std::max<qint64>(0, output->write(silence.constData() + done, silence.size() - done));
  }
  return 0;
}
