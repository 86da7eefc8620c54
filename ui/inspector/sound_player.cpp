#include "ui/inspector/sound_player.h"

#include <cmath>

#include "core/base/files.h"
#include "ui/document/strings.h"

namespace rs {
namespace {

std::size_t soundChannels(const Array& sound) {
  return sound.shape.size() > 1 ? sound.shape[1] : 1;
}

}  // namespace

std::string playableSamples(const Array& sound, std::size_t begin, std::size_t end) {
  const bool isUnsigned = dtypeName(sound.dtype).starts_with('u');
  const double fullScale =
      isFloating(sound.dtype) ? 1 : std::ldexp(1, static_cast<int>(dtypeSize(sound.dtype)) * 8 - 1);
  const std::size_t channels = soundChannels(sound);
  std::string samples;
  for (std::size_t at = begin; at < end; ++at) {
    for (std::size_t channel = 0; channel < std::min<std::size_t>(channels, 2); ++channel) {
      const double level = sound.number(at * channels + channel) / fullScale - (isUnsigned ? 1 : 0);
      appendRaw(samples, static_cast<float>(std::isnan(level) ? 0 : std::clamp(level, -1.0, 1.0)));
    }
  }
  return samples;
}

SoundPlayer::~SoundPlayer() {
  disconnect();
  for (QProcess* process : findChildren<QProcess*>()) {
    process->disconnect(this);
    process->kill();
    process->waitForFinished();
  }
}

void SoundPlayer::play(std::shared_ptr<const Decoded> sound, int rate, std::size_t firstSample) {
  stop();
  sound_ = std::move(sound);
  next_ = firstSample;
  process_ = new QProcess(this);
  connect(process_, &QProcess::started, this, &SoundPlayer::feed);
  connect(process_, &QProcess::bytesWritten, this, &SoundPlayer::feed);
  connect(process_, &QProcess::readyReadStandardOutput, this, [this, start = static_cast<double>(firstSample) / rate] {
    while (process_->canReadLine()) emit reached(start + process_->readLine().trimmed().toDouble() / 1e6);
  });
  connect(process_, &QProcess::finished, this, [this](int status, QProcess::ExitStatus how) {
    if (how == QProcess::CrashExit) return end("The sound player crashed.");
    // The audio libraries log to the same stream; the helper's own message comes last.
    end(status == 0 ? QString()
                    : sentence(process_->readAllStandardError().trimmed().split('\n').last().toStdString()));
  });
  connect(process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
    if (error == QProcess::FailedToStart) end("The sound player did not start: " + process_->errorString());
  });
  connect(process_, &QProcess::finished, process_, &QObject::deleteLater);
  process_->start(QFile::decodeName(helperProgram("recordscope-player").c_str()),
                  {QString::number(rate), QString::number(std::min<std::size_t>(soundChannels(sound_->array), 2))});
}

void SoundPlayer::feed() {
  constexpr std::size_t kSamplesAtOnce = 16'384;
  const std::size_t count = sound_->array.shape[0];
  if (process_->bytesToWrite() > 0 || next_ > count) return;
  if (next_ == count) {
    ++next_;
    return process_->closeWriteChannel();
  }
  const std::size_t begin = std::exchange(next_, std::min(count, next_ + kSamplesAtOnce));
  process_->write(QByteArray::fromStdString(playableSamples(sound_->array, begin, next_)));
}

void SoundPlayer::stop() {
  if (process_ == nullptr) return;
  process_->kill();
  end({});
}

void SoundPlayer::end(const QString& problem) {
  std::exchange(process_, nullptr)->disconnect(this);
  sound_.reset();
  emit stopped(problem);
}

}  // namespace rs

#include "moc_sound_player.cpp"
