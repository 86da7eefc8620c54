#include "core/dataset/accumulator.h"

#include <algorithm>

namespace rs {
namespace {

class AccumulatorGroup final : public Accumulator {
 public:
  explicit AccumulatorGroup(std::vector<AccumulatorPtr> members) : members_(std::move(members)) {}

  [[nodiscard]] std::unique_ptr<Accumulator> fork() const override {
    std::vector<AccumulatorPtr> forks;
    for (const AccumulatorPtr& member : members_) forks.push_back(member->fork());
    return std::make_unique<AccumulatorGroup>(std::move(forks));
  }

  void begin(const PieceInfo& piece) override {
    for (const AccumulatorPtr& member : members_) member->begin(piece);
  }

  void add(const SoundRecord& record) override {
    for (const AccumulatorPtr& member : members_) member->add(record);
  }

  void end(std::uint64_t damagedRecords) override {
    for (const AccumulatorPtr& member : members_) member->end(damagedRecords);
  }

  [[nodiscard]] bool accepts(const Accumulator& other) const override {
    return std::ranges::equal(
        members_, static_cast<const AccumulatorGroup&>(other).members_,
        [](const AccumulatorPtr& own, const AccumulatorPtr& theirs) { return own->accepts(*theirs); });
  }

  void merge(Accumulator& other) override {
    for (std::size_t place = 0; place < members_.size(); ++place)
      members_[place]->merge(*static_cast<AccumulatorGroup&>(other).members_[place]);
  }

 private:
  std::vector<AccumulatorPtr> members_;
};

}  // namespace

AccumulatorPtr groupOf(std::vector<AccumulatorPtr> members) {
  return std::make_shared<AccumulatorGroup>(std::move(members));
}

}  // namespace rs
