#include "core/model/run/prediction.h"

namespace rs {

JsonWriter& writePredictionMembers(JsonWriter& json, const Prediction& prediction) {
  json.field("record", prediction.record);
  if (prediction.error) {
    json.field("error", *prediction.error);
  } else {
    json.key("outputs").beginObject();
    for (const NamedArray& output : prediction.outputs) writeValues(json.key(output.name), output.value);
    json.endObject();
  }
  return json;
}

}  // namespace rs
