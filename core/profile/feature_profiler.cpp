#include "core/profile/feature_profiler.h"

#include "core/example/doubles.h"
#include "core/media/infer/shape_guess.h"

namespace rs {
namespace {

/// Steps through sample priorities so that those of one record's values are spread evenly.
constexpr std::uint32_t kPriorityStride = 0x9E3779B9;
constexpr std::uint64_t kIntSalt = 0x5851F42D4C957F2DU;
constexpr std::uint64_t kFloatSalt = 0x14057B7EF767814FU;

std::uint64_t chained(std::uint64_t hash, std::uint64_t next) {
  return std::rotl(hash, 23) * 0x9FB21C651E98DF25U + next;
}

struct HashedValue {
  std::uint64_t hash = 0;
  SeenValue seen;
};

[[gnu::always_inline]] inline HashedValue hashed(std::int64_t value) {
  return {mixBits(value + kIntSalt), {FeatureType::Int64, value}};
}

/// All NaNs are one value, and so are 0 and -0.
[[gnu::always_inline]] inline HashedValue hashed(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(std::isnan(value) ? NAN : value + 0.0F);
  return {mixBits(bits + kFloatSalt), {FeatureType::Float, bits}};
}

[[gnu::always_inline]] inline HashedValue hashed(Bytes value, std::uint64_t hash) {
  return {hash, {FeatureType::Binary, static_cast<std::int64_t>(value.size()), value.data()}};
}

}  // namespace

std::uint64_t hashOfValue(const SeenValue& value) {
  if (value.type == FeatureType::Binary) return hashOf(value.start());
  if (value.type == FeatureType::Int64) return hashed(value.bits).hash;
  return hashed(std::bit_cast<float>(static_cast<std::uint32_t>(value.bits))).hash;
}

[[gnu::always_inline]] inline void FeatureProfiler::addForm(const ValueInfo& info, std::uint64_t times) {
  if (forms_.which != &info) [[unlikely]] {
    endForms();
    forms_.which = &info;
  }
  forms_.count += times;
}

[[gnu::always_inline]] inline void FeatureProfiler::addSize(std::uint64_t size, std::uint64_t times) {
  if (sizes_.which != size) {
    endSizes();
    sizes_.which = size;
  }
  sizes_.count += times;
}

[[gnu::always_inline]] inline void FeatureProfiler::addFilling(FeatureType type, std::uint32_t length, bool emptyString,
                                                               std::uint64_t times) {
  const std::uint64_t filling = std::uint64_t{length} << 3 | (emptyString ? 4U : 0U) | static_cast<unsigned>(type);
  if (fillings_.which != filling) [[unlikely]] {
    endFillings();
    fillings_.which = filling;
  }
  fillings_.count += times;
}

void FeatureProfiler::countLongString() {
  if (const std::uint32_t size = std::exchange(uncounted_.size, 0); size != 0)
    sums_.values.add(uncounted_.hash, uncounted_.priority, {FeatureType::Binary, size, uncounted_.start.data()});
}

[[gnu::always_inline]] inline std::uint64_t FeatureProfiler::addString(const ProfiledRecord& record,
                                                                       const Feature& feature, Bytes value,
                                                                       std::uint32_t priority) {
  addSize(value.size());
  const auto [hash, seen] = hashed(value, hashOf(value));
  if (value.size() > uncounted_.start.size()) {
    countLongString();
    uncounted_ = {hash, priority, static_cast<std::uint32_t>(value.size()),
                  load<decltype(Uncounted::start)>(value.data())};
    sums_.values.fetch(hash);
  } else {
    sums_.values.add(hash, priority, seen);
  }
  if (value.empty()) return hash;
  const bool isWord =
      wordsAreText_ && value.size() <= ShortBytes::kMaxLength && ShortBytes::of(value).isPrintableAscii();
  addForm(isWord ? FormReader::text() : classify(record, feature, value));
  return hash;
}

[[gnu::always_inline]] inline std::uint64_t FeatureProfiler::addValues(const ProfiledRecord& record,
                                                                       const Feature& feature, std::uint32_t priority) {
  const bool isOneString = feature.type == FeatureType::Binary && feature.count == 1;
  addFilling(feature.type, feature.count, isOneString && feature.run.empty());
  if (isOneString) return addString(record, feature, feature.run, priority);

  // One value hashes as it does in a column.
  std::uint64_t all = feature.count == 1 ? 0 : fillings_.which;
  const auto nextPriority = [&priority] { return std::exchange(priority, priority + kPriorityStride); };
  const auto addNumber = [&](auto value, Bytes) {
    const auto [hash, seen] = hashed(value);
    sums_.moments.add(value);
    sums_.values.add(hash, nextPriority(), seen);
    all = chained(all, hash);
  };
  const std::uint64_t notFinite = sums_.moments.notFinite();
  feature.forEachString([&](Bytes value) { all = chained(all, addString(record, feature, value, nextPriority())); });
  feature.forEachInt(addNumber);
  feature.forEachFloat(addNumber);
  if (sums_.moments.notFinite() != notFinite) ++sums_.profile.notFinite;
  if (feature.type != FeatureType::Binary && feature.count >= kMinPictureSize) addForm(classify(record, feature, {}));
  return all;
}

template <class Measure>
[[gnu::always_inline]] inline void FeatureProfiler::addCells(std::span<const Column::Cell> cells, Measure measure,
                                                             SeenValue (*valueIn)(const Column::Cell&)) {
  std::array<std::uint64_t, Column::kCells> hashes;
  std::uint64_t last = lastHash_;
  std::uint64_t changes = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::uint64_t hash = hashes[i] = measure(cells[i]);
    changes += std::exchange(last, hash) != hash ? 1 : 0;
  }
  lastHash_ = last;
  changes_ += changes;
  sums_.values.addAll(
      std::span(hashes).first(cells.size()), [&](std::size_t i) { return cells[i].tag; },
      [&](std::size_t i) { return valueIn(cells[i]); });
}

template <class Number>
void FeatureProfiler::addNumbers(std::span<const Column::Cell> cells) {
  // A copy stays in registers.
  Moments moments = sums_.moments;
  const auto measure = [&](const Column::Cell& cell) {
    const auto number = cell.number<Number>();
    moments.add(number);
    return hashed(number).hash;
  };
  addCells(cells, measure, [](const Column::Cell& cell) { return hashed(cell.number<Number>()).seen; });
  sums_.profile.notFinite += moments.notFinite() - sums_.moments.notFinite();
  sums_.moments = moments;
}

Column* FeatureProfiler::columnFor(const Feature& feature) {
  // Rare features are not worth a column's memory.
  constexpr std::uint64_t kMinForColumn = 8;
  if (present_ < kMinForColumn || (feature.type == FeatureType::Binary && !wordsAreText_)) return nullptr;
  if (!column_) column_.emplace(feature.type);
  return column_->type() == feature.type ? &*column_ : nullptr;
}

void FeatureProfiler::measureColumn() {
  if (!column_ || column_->empty()) return;
  const std::span<const Column::Cell> cells = column_->take();
  present_ += cells.size();
  addFilling(column_->type(), 1, false, cells.size());
  if (column_->type() == FeatureType::Int64) return addNumbers<std::int64_t>(cells);
  if (column_->type() == FeatureType::Float) return addNumbers<float>(cells);

  std::array<std::uint32_t, ShortBytes::kMaxLength + 1> bySize{};
  const auto measure = [&](const Column::Cell& cell) {
    ++bySize[cell.size];
    return mixBits(cell.fingerprint);
  };
  addCells(cells, measure, [](const Column::Cell& cell) { return hashed(cell.run(), 0).seen; });
  for (std::size_t size = 1; size < bySize.size(); ++size) {
    if (bySize[size] != 0) addSize(size, bySize[size]);
  }
  addForm(FormReader::text(), cells.size());
}

const ValueInfo& FeatureProfiler::classify(const ProfiledRecord& record, const Feature& feature, Bytes value) {
  if (!reader_) {
    reader_ = std::make_unique<FormReader>(record.readings, *record.example, feature);
    wordsAreText_ = reader_->takesWordsForText();
  }
  const ValueInfo& info = reader_->classify(record.example, record.siblingFingerprint, feature, value);
  if (info.form.encoding.dtype == DType::Float64) {
    for (const double number : doublesIn(value)) sums_.moments.add(number);
  }
  if (info.form.encoding.kind != Kind::Text) record.values.push_back({&feature, value, &info, &reader_->traits()});
  return info;
}

[[gnu::always_inline]] inline std::uint64_t FeatureProfiler::addRecord(std::uint64_t hash) {
  if (present_++ == 0) [[unlikely]]
    firstHash_ = lastHash_ = hash;
  changes_ += std::exchange(lastHash_, hash) != hash ? 1 : 0;
  return hash;
}

std::uint64_t FeatureProfiler::add(const ProfiledRecord& record, const Feature& feature) {
  measureColumn();
  return addRecord(addValues(record, feature, record.priority));
}

void FeatureProfiler::add(const ProfiledRecord& record, const FeatureList& list) {
  sums_.profile.steps.add(list.steps.size(), 1, fileGroup_);
  std::uint64_t hash = list.steps.size();
  std::uint64_t priority = record.priority;
  for (const Feature& step : list.steps)
    hash = chained(hash, addValues(record, step, static_cast<std::uint32_t>(mixBits(++priority))));
  addRecord(hash);
}

void FeatureProfiler::endFillings() {
  if (fillings_.count == 0) return;
  const auto type = static_cast<FeatureType>(fillings_.which & 3);
  const std::uint64_t length = fillings_.which >> 3;
  Emptiness emptiness = (fillings_.which & 4) != 0 ? Emptiness::EmptyString : Emptiness::NotEmpty;
  if (length == 0) emptiness = type == FeatureType::None ? Emptiness::NoKind : Emptiness::NoValues;
  sums_.profile.fillings.add({type, emptiness}, fillings_.count, fileGroup_);
  sums_.profile.lengths.add(length, std::exchange(fillings_.count, 0), fileGroup_);
}

void FeatureProfiler::endSizes() {
  if (sizes_.count != 0) sums_.profile.sizes.add(sizes_.which, std::exchange(sizes_.count, 0), fileGroup_);
}

void FeatureProfiler::endForms() {
  if (forms_.count == 0) return;
  if (forms_.which->fit == ValueInfo::Fit::Fits) sums_.profile.fitting += forms_.count;
  sums_.profile.encodings.add(forms_.which->form.encoding, forms_.count, fileGroup_);
  sums_.profile.forms.add(forms_.which->form, std::exchange(forms_.count, 0), fileGroup_);
}

void FeatureProfiler::closeBlock(std::uint64_t block) {
  measureColumn();
  if (present_ != inBlocks_) sums_.byBlock[block] += present_ - std::exchange(inBlocks_, present_);
}

std::unique_ptr<FeatureSums> FeatureProfiler::finish() && {
  measureColumn();
  countLongString();
  endFillings();
  endSizes();
  endForms();
  sums_.profile.present = present_;
  sums_.profile.changes = changes_;
  sums_.runs = {{sums_.firstRecord, firstHash_, lastHash_}};
  return std::make_unique<FeatureSums>(std::move(sums_));
}

}  // namespace rs
