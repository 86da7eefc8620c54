// Plays a sound through a helper program, so that the window neither loads the audio libraries nor waits for a device.
// UI thread only.
#pragma once

#include <QProcess>
#include <memory>

#include "core/media/codecs/decode.h"

namespace rs {

class SoundPlayer : public QObject {
  Q_OBJECT

 public:
  ~SoundPlayer() override;

  /// `sound` is [samples] or [samples, channels]. Of more than two channels, the first two are played.
  void play(std::shared_ptr<const Decoded> sound, int rate, std::size_t firstSample);
  void stop();
  [[nodiscard]] bool playing() const { return process_ != nullptr; }

 signals:
  void reached(double seconds);
  /// `problem` is empty if the sound ended or was stopped.
  void stopped(const QString& problem);

 private:
  void feed();
  void end(const QString& problem);

  QProcess* process_ = nullptr;
  std::shared_ptr<const Decoded> sound_;
  std::size_t next_ = 0;
};

/// Samples `begin` to `end` as the helper takes them: float32 from −1 to 1, in at most two interleaved channels.
std::string playableSamples(const Array& sound, std::size_t begin, std::size_t end);

}  // namespace rs
