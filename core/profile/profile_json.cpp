#include "core/profile/profile_json.h"

#include <absl/strings/escaping.h>

#include "core/base/text.h"

namespace rs {
namespace {

constexpr std::size_t kWrittenClasses = 20;

void writeValue(JsonWriter& json, const FeatureValue& value) {
  if (value.type == FeatureType::Int64) {
    json.value(value.bits);
  } else if (value.type == FeatureType::Float) {
    json.value(static_cast<float>(value.number()));
  } else if (!std::isnan(value.number())) {
    json.value(value.number());
  } else if (!value.isCut() && isText(value.start)) {
    json.value(value.start);
  } else {
    json.beginObject().field("size", value.bits);
    json.field(value.isCut() ? "starts_base64" : "base64", absl::Base64Escape(value.start)).endObject();
  }
}

void writeRange(JsonWriter& json, std::string_view name, const SizeCounts& sizes) {
  if (sizes.total() > 0)
    json.field(fmt::format("min_{}", name), sizes.least).field(fmt::format("max_{}", name), sizes.most);
}

void writeNumbers(JsonWriter& json, const FeatureProfile& feature) {
  const NumberSummary& numbers = feature.numbers;
  if (numbers.finite + numbers.nans + numbers.infinities == 0) return;
  json.field("zeros", numbers.zeros).field("nans", numbers.nans).field("infinities", numbers.infinities);
  if (numbers.finite == 0) return;
  writeValue(json.key("min"), numbers.least);
  writeValue(json.key("max"), numbers.most);
  json.field("mean", numbers.mean).field("deviation", numbers.deviation);
  if (feature.values.percentiles.empty()) return;
  json.key("percentiles").beginObject();
  for (const std::size_t place : {1, 5, 25, 50, 75, 95, 99})
    writeValue(json.key(std::to_string(place)), feature.values.percentiles[place]);
  json.endObject();
}

void writeForms(JsonWriter& json, const ClassCounts<ValueForm>& forms) {
  if (forms.classes.empty()) return;
  std::vector<std::pair<ValueForm, Tally>> commonest(forms.classes.begin(), forms.classes.end());
  std::ranges::stable_sort(commonest, std::greater(), [](const auto& each) { return each.second.count; });
  commonest.resize(std::min(commonest.size(), kWrittenClasses));
  std::uint64_t others = forms.total();
  json.key("forms").beginList();
  for (const auto& [form, tally] : commonest) {
    json.beginObject().field("kind", kindName(form.encoding.kind));
    if (form.encoding.dtype)
      json.field("dtype", dtypeName(*form.encoding.dtype)).key("shape").list(form.shape).field("guessed", form.guessed);
    json.field("count", tally.count).endObject();
    others -= tally.count;
  }
  json.endList().field("other_forms", others);
}

void writeFeatureProfile(JsonWriter& json, const FeatureProfile& feature) {
  json.key(feature.key).beginObject().field("present", feature.present).field("empty", feature.withNoValues());
  json.field("no_kind", feature.ofEmptiness(Emptiness::NoKind).count);
  json.field("no_values", feature.ofEmptiness(Emptiness::NoValues).count);
  json.field("empty_string", feature.ofEmptiness(Emptiness::EmptyString).count);
  json.key("types").beginObject();
  for (const FeatureType type : {FeatureType::None, FeatureType::Binary, FeatureType::Float, FeatureType::Int64}) {
    if (const std::uint64_t count = feature.ofType(type).count; count > 0) json.field(typeName(type), count);
  }
  json.endObject();
  writeRange(json, "steps", feature.steps);
  writeRange(json, "values", feature.lengths);
  writeRange(json, "size", feature.sizes);
  writeForms(json, feature.forms);
  writeNumbers(json, feature);

  const ValueSummary& values = feature.values;
  json.field("values", values.count).field("distinct", values.distinct).key("top").beginList();
  for (const CountedValue& each : std::span(values.top).first(std::min(values.top.size(), kWrittenClasses))) {
    writeValue(json.beginObject().key("value"), each.value);
    json.field("count", each.count).endObject();
  }
  json.endList();
  if (!values.exact) json.key("approximate").list(std::array{"distinct", "top", "percentiles"});
  json.endObject();
}

}  // namespace

void writeProfile(JsonWriter& json, const Profile& profile) {
  writeProfileMembers(json.beginObject(), profile);
  json.endObject();
}

void writeProfileMembers(JsonWriter& json, const Profile& profile) {
  json.field("records", profile.records).field("examples", profile.examples);
  json.field("damaged", profile.damaged).field("features_left_out", profile.featuresLeftOut);
  for (const bool lists : {false, true}) {
    json.key(lists ? "feature_lists" : "features").beginObject();
    for (const FeatureProfile& feature : profile.features) {
      if (feature.isList == lists) writeFeatureProfile(json, feature);
    }
    json.endObject();
  }
}

}  // namespace rs
