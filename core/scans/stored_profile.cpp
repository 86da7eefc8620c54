#include <numeric>

#include "core/profile/feature_profiler.h"
#include "core/profile/feature_sums.h"
#include "core/profile/profiler.h"
#include "core/profile/record_profiler.h"
#include "core/scans/fields.h"

namespace rs {
namespace {

/// Gives their sum. Loading widens the blocks to those of the whole.
std::uint64_t transferBlocks(Fields& fields, const char* name, BlockCounts& blocks) {
  std::vector<std::uint64_t> starts;
  std::vector<std::uint64_t> counts;
  for (const auto& [start, count] : std::map(blocks.begin(), blocks.end())) {
    starts.push_back(start);
    counts.push_back(count);
  }
  fields.inside(name, [&](Fields& of) {
    of.ids("starts", starts);
    of("counts", counts);
  });
  if (!fields.require(starts.size() == counts.size())) return 0;
  for (std::size_t place = 0; fields.loading() && place < starts.size(); ++place)
    blocks[fields.blockStartOf({starts[place]})] += counts[place];
  return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
}

void transferClass(Fields& fields, std::uint64_t& size) {
  fields("size", size);
  fields.require(size <= UINT32_MAX);
}

void transferClass(Fields& fields, Filling& filling) {
  fields.choice("type", filling.type, FeatureType::Int64);
  fields.choice("emptiness", filling.emptiness, Emptiness::EmptyString);
}

void transferClass(Fields& fields, Encoding& encoding) {
  fields("kind", encoding.kind);
  fields("dtype", encoding.dtype);
  fields("channels", encoding.channels);
}

void transferClass(Fields& fields, ValueForm& form) {
  transferClass(fields, form.encoding);
  fields("shape", form.shape);
  fields("guessed", form.guessed);
  fields.require(!form.encoding.dtype || !isEncodedPicture(form.encoding.kind) || form.shape.size() > 1);
}

template <class Class>
void transferClasses(Fields& fields, ClassCounts<Class>& counts) {
  fields.each("classes", counts.classes, [](Fields& of, Class& which, Tally& tally) {
    transferClass(of, which);
    of("tally", tally);
    of.require(tally.count > 0);
  });
  fields("others", counts.others);
  fields.require(counts.others.count == 0 || !counts.classes.empty());
}

void transferSizes(Fields& fields, const char* name, SizeCounts& sizes) {
  fields.inside(name, [&](Fields& of) {
    transferClasses(of, sizes);
    of("bits", sizes.bits);
    of("least", sizes.least);
    of("most", sizes.most);
    of("sum", sizes.sum);
    of.require(sizes.bits >= 1 && sizes.bits <= SizeCounts::kExactBits && sizes.others.count == 0 &&
               (sizes.classes.empty() || (sizes.classOf(sizes.least) == sizes.classes.begin()->first &&
                                          sizes.classOf(sizes.most) == sizes.classes.rbegin()->first)));
  });
}

/// Half of each hash is enough to tell a change of value.
void transferRuns(Fields& fields, std::vector<FeatureSums::Run>& runs) {
  std::vector<std::uint64_t> starts;
  std::vector<std::uint64_t> hashes;
  for (const FeatureSums::Run& run : runs) {
    starts.push_back(run.first.bits);
    hashes.insert(hashes.end(), {run.firstHash, run.lastHash});
  }
  fields.ids("run_starts", starts);
  fields("run_hashes", hashes);
  if (!fields.loading() || !fields.require(hashes.size() == 2 * starts.size())) return;
  for (std::size_t place = 0; place < starts.size(); ++place)
    runs.push_back({{starts[place]}, hashes[2 * place], hashes[2 * place + 1]});
}

void transferWide(Fields& fields, const char* name, auto& number) {
  auto high = static_cast<std::uint64_t>(number >> 64);
  auto low = static_cast<std::uint64_t>(number);
  fields.inside(name, [&](Fields& of) {
    of("high", high);
    of("low", low);
  });
  number = static_cast<std::remove_reference_t<decltype(number)>>(__uint128_t{high} << 64 | low);
}

/// Values by columns, which compress well. A hash is stored only where it cannot be computed again.
class ValueList {
 public:
  void add(std::uint64_t hash, const SeenValue& value) {
    types_ += static_cast<char>(value.type);
    bits_.push_back(value.bits);
    texts_ += value.start();
    if (isCut(value)) hashes_.push_back(hash);
  }

  void transfer(Fields& fields, const char* name) {
    fields.inside(name, [this](Fields& of) {
      of("types", types_);
      of("bits", bits_);
      of("texts", texts_);
      of("hashes", hashes_);
    });
  }

  /// `use` gets the place, the hash and the value. False unless there are `count` sound ones.
  template <class Use>
  bool forEach(std::size_t count, Use use) const {
    if (types_.size() != count || bits_.size() != count) return false;
    Bytes texts = texts_;
    auto hash = hashes_.begin();
    for (std::size_t place = 0; place < count; ++place) {
      SeenValue value{static_cast<FeatureType>(types_[place]), bits_[place]};
      if (value.type == FeatureType::None || value.type > FeatureType::Int64) return false;
      if (value.type == FeatureType::Binary) value.text = texts.data();
      if ((value.text != nullptr && value.bits < 0) || value.start().size() > texts.size() ||
          (isCut(value) && hash == hashes_.end()))
        return false;
      texts.remove_prefix(value.start().size());
      use(place, isCut(value) ? *hash++ : hashOfValue(value), value);
    }
    return true;
  }

 private:
  static bool isCut(const SeenValue& value) {
    return value.type == FeatureType::Binary && std::cmp_greater(value.bits, FeatureValue::kMaxKeptLength);
  }

  std::string types_;
  std::vector<std::int64_t> bits_;
  std::string texts_;
  std::vector<std::uint64_t> hashes_;
};

}  // namespace

void Stored::transfer(Fields& fields, Tally& tally) {
  fields("count", tally.count);
  fields("files", tally.files);
  fields.require(tally.count < std::uint64_t{1} << 50);
}

void Stored::transfer(Fields& fields, Moments& moments) {
  fields("ints", moments.ints_);
  transferWide(fields, "int_sum", moments.intSum_);
  transferWide(fields, "int_squares", moments.intSquares_);
  fields("int_square_carries", moments.intSquareCarries_);
  fields("floats", moments.floats_);
  fields("float_sum", moments.floatSum_.high);
  fields("float_sum_rest", moments.floatSum_.low);
  fields("float_squares", moments.floatSquares_.high);
  fields("float_squares_rest", moments.floatSquares_.low);
  fields("zeros", moments.zeros_);
  fields("least_float", moments.leastFloat_);
  fields("most_float", moments.mostFloat_);
  fields("least_int", moments.leastInt_);
  fields("most_int", moments.mostInt_);
  fields("nans", moments.nans_);
  fields("infinities", moments.infinities_);
  const auto count = static_cast<__int128_t>(moments.ints_);
  fields.require(moments.ints_ < std::uint64_t{1} << 50 && moments.floats_ < std::uint64_t{1} << 50 &&
                 moments.intSum_ >= count * moments.leastInt_ && moments.intSum_ <= count * moments.mostInt_ &&
                 (moments.floats_ == 0 || (moments.leastFloat_ <= moments.mostFloat_ &&
                                           std::isfinite(moments.leastFloat_) && std::isfinite(moments.mostFloat_))));
}

void Stored::transfer(Fields& fields, ValueCounter& counter) {
  ValueList counted;
  ValueList sample;
  std::vector<std::uint64_t> counts;
  std::vector<std::uint64_t> priorities;
  for (const ValueCounter::Slot& slot : counter.slots_) {
    if (slot.tally == 0) continue;
    counted.add(slot.hash, counter.valueIn(slot));
    counts.push_back(slot.tally / ValueCounter::kOneMore);
  }
  counter.trimSample();
  std::ranges::sort(counter.sample_, {}, [](const auto& each) { return std::pair(each.priority, each.hash); });
  for (const ValueCounter::Sampled& each : counter.sample_) {
    sample.add(each.hash, ValueCounter::valueOf(each.entry, counter.sampleTexts_));
    priorities.push_back(each.priority);
  }
  std::string sketch(counter.sketch_.begin(), counter.sketch_.end());
  fields("count", counter.count_);
  fields("sketch", sketch);
  counted.transfer(fields, "counted");
  fields("counts", counts);
  sample.transfer(fields, "sample");
  fields.ascending("priorities", priorities);
  if (!fields.loading()) return;

  if (!sketch.empty()) {
    counter.overflow();
    const auto isRank = [](unsigned char rank) { return rank <= 65 - ValueCounter::kSketchBits; };
    if (!fields.require(sketch.size() == counter.sketch_.size() && std::ranges::all_of(sketch, isRank))) return;
    std::ranges::copy(sketch, counter.sketch_.begin());
  }
  const auto isCount = [](std::uint64_t count) { return count > 0 && count < UINT64_MAX / ValueCounter::kOneMore; };
  const auto addCounted = [&](std::size_t place, std::uint64_t hash, const SeenValue& value) {
    counter.addCounted(hash, value, counts[place]);
  };
  const auto addSampled = [&](std::size_t place, std::uint64_t hash, const SeenValue& value) {
    counter.addToSample(hash, static_cast<std::uint32_t>(priorities[place]), value);
  };
  fields.require(std::ranges::all_of(counts, isCount) && priorities.size() <= counter.count_ &&
                 priorities.empty() == (counter.count_ == 0) &&
                 (sketch.empty() ? std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) == counter.count_
                                 : counts.empty()) &&
                 counted.forEach(counts.size(), addCounted) && sample.forEach(priorities.size(), addSampled));
}

void Stored::transfer(Fields& fields, FeatureSums& sums) {
  FeatureProfile& profile = sums.profile;
  fields("key", profile.key);
  fields("is_list", profile.isList);
  fields("first_record", sums.firstRecord);
  fields("present", profile.present);
  fields("not_finite", profile.notFinite);
  fields("fitting", profile.fitting);
  fields("changes", profile.changes);
  const std::uint64_t inBlocks = transferBlocks(fields, "by_block", sums.byBlock);
  transferRuns(fields, sums.runs);
  fields.inside("fillings", [&](Fields& of) { transferClasses(of, profile.fillings); });
  transferSizes(fields, "lengths", profile.lengths);
  transferSizes(fields, "steps", profile.steps);
  transferSizes(fields, "sizes", profile.sizes);
  fields.inside("encodings", [&](Fields& of) { transferClasses(of, profile.encodings); });
  fields.inside("forms", [&](Fields& of) { transferClasses(of, profile.forms); });
  fields("moments", sums.moments);
  fields("values", sums.values);
  fields.require(
      profile.present > 0 && inBlocks == profile.present && profile.recordLengths().total() == profile.present &&
      profile.fillings.total() == profile.lengths.total() && profile.encodings.total() == profile.forms.total());
}

void Stored::transfer(Fields& fields, Profiler& profiler) {
  Profile& totals = profiler.totals_;
  fields("records", totals.records);
  fields("examples", totals.examples);
  fields("damaged", totals.damaged);
  fields("features_left_out", totals.featuresLeftOut);
  const std::uint64_t inBlocks = transferBlocks(fields, "examples_by_block", profiler.examplesByBlock_);
  fields.require(inBlocks == totals.examples && totals.records < std::uint64_t{1} << 50 &&
                 totals.damaged <= totals.records && totals.examples <= totals.records - totals.damaged);

  std::vector<FeatureSums*> all;
  std::map<RecordId, std::shared_ptr<const std::vector<std::uint64_t>>> keysByRecord;
  for (const auto& ofKind : profiler.features_) {
    for (const auto& sums : ofKind) {
      if (!sums) continue;
      all.push_back(sums.get());
      keysByRecord[sums->firstRecord] = sums->profile.keysOfFirstRecord;
    }
  }
  fields.each("first_records", keysByRecord, [](Fields& of, RecordId& record, auto& keys) {
    std::vector<std::uint64_t> hashes = keys ? *keys : std::vector<std::uint64_t>();
    of("id", record);
    of("key_hashes", hashes);
    keys = std::make_shared<const std::vector<std::uint64_t>>(std::move(hashes));
  });
  const auto known = std::make_shared<KnownFeatures>(*profiler.known_);
  fields.repeated("features", all.size(), [&](Fields& of, std::size_t place) {
    if (!of.loading()) return transfer(of, *all[place]);
    // The largest capacity, which a merge cuts down to what it should be.
    auto sums = std::make_unique<FeatureSums>("", false, FeatureCapacity::among(1), ValueCounter::HeadStart());
    transfer(of, *sums);
    sums->profile.keysOfFirstRecord = keysByRecord[sums->firstRecord];
    std::unique_ptr<FeatureSums>* const own = profiler.placeOf(*sums, *known);
    if (of.require(own != nullptr && !*own && sums->profile.keysOfFirstRecord &&
                   sums->profile.present <= totals.examples))
      *own = std::move(sums);
  });
  profiler.known_ = known;
}

}  // namespace rs
