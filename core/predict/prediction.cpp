#include "core/predict/prediction.h"

namespace rs {

void writePrediction(JsonWriter& json, const Prediction& prediction) {
  json.beginObject().field("record", prediction.record);
  if (prediction.error) {
    json.field("error", *prediction.error);
  } else {
    json.key("outputs").beginObject();
    for (const NamedArray& output : prediction.outputs) writeValues(json.key(output.name), output.value);
    json.endObject();
  }
  json.endObject();
}

}  // namespace rs
