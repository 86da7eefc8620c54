#include "core/profile/feature_meter.h"

#include "core/media/shape_guess.h"

namespace rs {
namespace {

/// Steps through lots so that those of one record's values are spread evenly.
constexpr std::uint32_t kLotStride = 0x9E3779B9;
constexpr std::uint64_t kIntSalt = 0x5851F42D4C957F2DU;
constexpr std::uint64_t kFloatSalt = 0x14057B7EF767814FU;

std::uint64_t chained(std::uint64_t hash, std::uint64_t next) {
  return std::rotl(hash, 23) * 0x9FB21C651E98DF25U + next;
}

/// All NaNs are one value, and so are 0 and -0.
[[gnu::always_inline]] inline std::uint32_t canonicalBits(float value) {
  return std::bit_cast<std::uint32_t>(std::isnan(value) ? NAN : value + 0.0F);
}

[[gnu::always_inline]] inline std::uint64_t hashOfFloat(float value) {
  return mixBits(canonicalBits(value) + kFloatSalt);
}

void addTo(std::vector<std::uint64_t>& counts, std::size_t place, std::uint64_t count) {
  if (count == 0) return;
  if (counts.size() <= place) counts.resize(place + 1);
  counts[place] += count;
}

}  // namespace

FeatureRoom FeatureRoom::among(std::size_t features) {
  const std::size_t sharers = std::max<std::size_t>(64, std::bit_ceil(features));
  const auto share = [sharers](std::size_t most, std::size_t least) { return std::max(least, most * 64 / sharers); };
  return {{share(10'000, 64), share(4096, 64)}, share(4096, 40)};
}

FeatureSums::FeatureSums(Bytes key, bool isList, FeatureRoom room, ValueCounter::HeadStart headStart)
    : values(room.values, headStart), profile{.key = std::string(key), .isList = isList} {}

void FeatureSums::merge(const FeatureSums& piece, std::size_t fileGroup, FeatureRoom room) {
  const FeatureProfile& more = piece.profile;
  if (profile.present == 0) profile.firstRecord = more.firstRecord;
  profile.changes += more.changes + (profile.present > 0 && lastHash != piece.firstHash ? 1 : 0);
  lastHash = piece.lastHash;
  profile.present += more.present;
  profile.notFinite += more.notFinite;
  profile.fitting += more.fitting;
  addTo(profile.byFiles, fileGroup, more.present);
  for (std::size_t place = 0; place < more.byPosition.size(); ++place)
    addTo(profile.byPosition, place, more.byPosition[place]);
  profile.fillings.merge(more.fillings, fileGroup, SIZE_MAX);
  profile.lengths.merge(more.lengths, fileGroup, room.classes);
  profile.steps.merge(more.steps, fileGroup, room.classes);
  profile.sizes.merge(more.sizes, fileGroup, room.classes);
  profile.encodings.merge(more.encodings, fileGroup, SIZE_MAX);
  profile.forms.merge(more.forms, fileGroup, room.classes);
  moments.merge(piece.moments);
  values.merge(piece.values, room.values);
}

FeatureProfile FeatureSums::finished() const {
  FeatureProfile whole = profile;
  whole.numbers = moments.summary();
  whole.values = values.summary(whole.numbers);
  return whole;
}

FeatureMeter::FeatureMeter(Bytes key, bool isList, FeatureRoom room, ValueCounter::HeadStart headStart)
    : keyHash_(hashOf(key) + (isList ? 1 : 0)), sums_(key, isList, room, headStart) {}

[[gnu::always_inline]] inline void FeatureMeter::addForm(const StudiedValue& studied) {
  if (forms_.which != &studied) [[unlikely]] {
    endForms();
    forms_.which = &studied;
  }
  ++forms_.count;
}

[[gnu::always_inline]] inline std::uint64_t FeatureMeter::addString(const MeteredRecord& record, const Feature& feature,
                                                                    Bytes value, std::uint64_t hash,
                                                                    std::uint32_t lot) {
  if (sizes_.which != value.size()) {
    endSizes();
    sizes_.which = value.size();
  }
  ++sizes_.count;
  sums_.values.add(hash, lot, {FeatureType::Binary, static_cast<std::int64_t>(value.size()), value.data()});
  if (word_ != nullptr && value.size() <= ShortBytes::kLongest && ShortBytes::of(value).isPrintableAscii()) {
    addForm(*word_);
  } else if (!value.empty()) {
    addForm(study(record, feature, value));
  }
  return hash;
}

[[gnu::always_inline]] inline std::uint64_t FeatureMeter::addInt(std::int64_t value, std::uint32_t lot) {
  sums_.moments.add(value);
  const std::uint64_t hash = mixBits(value + kIntSalt);
  sums_.values.add(hash, lot, {FeatureType::Int64, value});
  return hash;
}

[[gnu::always_inline]] inline std::uint64_t FeatureMeter::addFloat(float value, std::uint64_t hash, std::uint32_t lot) {
  sums_.moments.add(value);
  sums_.values.add(hash, lot, {FeatureType::Float, canonicalBits(value)});
  return hash;
}

[[gnu::always_inline]] inline void FeatureMeter::addFilling(FeatureType type, std::uint32_t count, bool emptyString) {
  const std::uint64_t filling = std::uint64_t{count} << 3 | (emptyString ? 4U : 0U) | static_cast<unsigned>(type);
  if (fillings_.which != filling) [[unlikely]] {
    endFillings();
    fillings_.which = filling;
  }
  ++fillings_.count;
}

std::uint64_t FeatureMeter::addValues(const MeteredRecord& record, const Feature& feature, std::uint32_t lot) {
  addFilling(feature.type, feature.count,
             feature.type == FeatureType::Binary && feature.count == 1 && feature.run.empty());
  // One value hashes as it does in `RecordMeter`, however it is stored.
  std::uint64_t all = feature.count == 1 ? 0 : fillings_.which;
  bool finite = true;
  feature.forEachString(
      [&](Bytes value) { all = chained(all, addString(record, feature, value, hashOf(value), lot += kLotStride)); });
  feature.forEachInt([&](std::int64_t value, Bytes) { all = chained(all, addInt(value, lot += kLotStride)); });
  feature.forEachFloat([&](float value, Bytes) {
    finite = finite && std::isfinite(value);
    all = chained(all, addFloat(value, hashOfFloat(value), lot += kLotStride));
  });
  if (!finite) ++sums_.profile.notFinite;
  if (feature.type != FeatureType::Binary && feature.count >= kSmallestPicture) addForm(study(record, feature, {}));
  return all;
}

const StudiedValue& FeatureMeter::study(const MeteredRecord& record, const Feature& feature, Bytes value) {
  if (!reader_) {
    reader_ = std::make_unique<FormReader>(record.readings, record.example, feature);
    if (reader_->takesWordsForText()) word_ = &FormReader::text();
  }
  const StudiedValue& studied = reader_->study(record.example, feature, value);
  if (studied.form.encoding.kind != Kind::Text)
    record.studied.push_back({&feature, value, &studied, &reader_->habit()});
  return studied;
}

[[gnu::always_inline]] inline std::uint64_t FeatureMeter::addRecord(const MeteredRecord& record, std::uint64_t hash) {
  if (present_++ == 0) [[unlikely]] {
    sums_.profile.firstRecord = record.number;
    sums_.firstHash = sums_.lastHash = hash;
  }
  changes_ += std::exchange(sums_.lastHash, hash) != hash ? 1 : 0;
  // Not a plain sum of the two, or records that only swap values between keys would be equal.
  return ShortBytes{hash, keyHash_}.hash();
}

std::uint64_t FeatureMeter::add(const MeteredRecord& record, const Feature& feature) {
  return addRecord(record, addValues(record, feature, record.lot));
}

std::uint64_t FeatureMeter::add(const MeteredRecord& record, const FeatureList& list) {
  sums_.profile.steps.add(list.steps.size(), 1);
  std::uint64_t hash = 0;
  std::uint64_t lot = record.lot;
  for (const Feature& step : list.steps)
    hash = chained(hash, addValues(record, step, static_cast<std::uint32_t>(mixBits(++lot))));
  return addRecord(record, hash);
}

void FeatureMeter::endFillings() {
  if (fillings_.count == 0) return;
  const auto type = static_cast<FeatureType>(fillings_.which & 3);
  const std::uint64_t length = fillings_.which >> 3;
  Emptiness emptiness = (fillings_.which & 4) != 0 ? Emptiness::EmptyString : Emptiness::NotEmpty;
  if (length == 0) emptiness = type == FeatureType::None ? Emptiness::NoKind : Emptiness::NoValues;
  sums_.profile.fillings.add({type, emptiness}, fillings_.count);
  sums_.profile.lengths.add(length, std::exchange(fillings_.count, 0));
}

void FeatureMeter::endSizes() {
  if (sizes_.count != 0) sums_.profile.sizes.add(sizes_.which, std::exchange(sizes_.count, 0));
}

void FeatureMeter::endForms() {
  if (forms_.count == 0) return;
  if (forms_.which->fit == StudiedValue::Fit::Fits) sums_.profile.fitting += forms_.count;
  sums_.profile.encodings.add(forms_.which->form.encoding, forms_.count);
  sums_.profile.forms.add(forms_.which->form, std::exchange(forms_.count, 0));
}

void FeatureMeter::closePosition(std::size_t position) {
  addTo(sums_.profile.byPosition, position, present_ - std::exchange(positioned_, present_));
}

FeatureSums FeatureMeter::finish() && {
  endFillings();
  endSizes();
  endForms();
  sums_.profile.present = present_;
  sums_.profile.changes = changes_;
  return std::move(sums_);
}

void RecordMeter::begin(std::size_t features) {
  ++turn_;
  for (std::size_t type = 0; type < lanes_.size(); ++type) {
    if (lanes_[type].size() < features) lanes_[type].resize(features);
    ends_[type] = lanes_[type].data();
  }
}

std::span<RecordMeter::Item> RecordMeter::lane(FeatureType type) {
  return {lanes_[static_cast<std::size_t>(type)].data(), ends_[static_cast<std::size_t>(type)]};
}

std::uint64_t RecordMeter::measure(const MeteredRecord& record) {
  for (Item& item : lane(FeatureType::Float))
    item.meter->sums_.values.fetch(item.hash = hashOfFloat(load<float>(item.feature->run.data())));
  for (Item& item : lane(FeatureType::Binary)) item.meter->sums_.values.fetch(item.hash = hashOf(item.feature->run));
  std::uint64_t sum = 0;
  for (const auto& [meter, feature, hash] : lane(FeatureType::Float)) {
    const auto value = load<float>(feature->run.data());
    if (!std::isfinite(value)) [[unlikely]]
      ++meter->sums_.profile.notFinite;
    meter->addFilling(FeatureType::Float, 1, false);
    sum += meter->addRecord(record, meter->addFloat(value, hash, record.lot));
  }
  for (const auto& [meter, feature, hash] : lane(FeatureType::Int64)) {
    meter->addFilling(FeatureType::Int64, 1, false);
    sum += meter->addRecord(record, meter->addInt(*feature->onlyInt(), record.lot));
  }
  for (const auto& [meter, feature, hash] : lane(FeatureType::None)) sum += meter->add(record, *feature);
  for (const auto& [meter, feature, hash] : lane(FeatureType::Binary)) {
    meter->addFilling(FeatureType::Binary, 1, feature->run.empty());
    sum += meter->addRecord(record, meter->addString(record, *feature, feature->run, hash, record.lot));
  }
  return sum;
}

}  // namespace rs
