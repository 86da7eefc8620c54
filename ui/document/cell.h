// A feature in a few words, for a table cell, a caption or a line of the tree. Stateless; usable on any thread.
#pragma once

#include <QString>

#include "core/example/example.h"
#include "core/media/infer/readings.h"

namespace rs {

struct Cell {
  /// The values, or what they are: "7", "0.5, 1.0, … (50)", "tensor uint8 28×28".
  QString text;
  Emptiness emptiness = Emptiness::Absent;
  /// One number, to be aligned with others.
  bool number = false;
  /// Our description, and not the value itself.
  bool description = false;
  /// The description rests on a guess, and ends in a question mark.
  bool guess = false;
  /// Why the value cannot be read as it should; empty if it can.
  QString problem;
  /// Set if `text` is rounded, or is the text of token ids.
  QString exact;
};

/// How each kind of missing or empty value is written, and what it means.
QString emptinessLabel(Emptiness emptiness);
QString emptinessMeaning(Emptiness emptiness);

/// "[50] ", with which the cell of a list starts, where a narrow column cannot hide it.
std::string countPrefix(const Feature& feature);

/// To four significant digits.
std::string briefNumber(float value);

Cell absentCell();
Cell cellOf(const Example& example, const Feature& feature, const Readings& readings);
Cell cellOf(const Example& example, const FeatureList& list, const Readings& readings);

}  // namespace rs
