// What a list of records shows beside their values: marks of findings, class names and predictions. UI thread only.
#pragma once

#include "ui/document/fwd.h"
namespace rs {

struct Annotations {
  const FindingBoard& findings;
  const Labelling& labels;
  ModelSession& model;
};

}  // namespace rs
