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

class FilesApart final : public Accumulator {
 public:
  using Salts = std::shared_ptr<const std::vector<std::uint64_t>>;

  FilesApart(AccumulatorPtr inner, Salts salts) : inner_(std::move(inner)), salts_(std::move(salts)) {}

  [[nodiscard]] std::unique_ptr<Accumulator> fork() const override {
    return std::make_unique<FilesApart>(inner_->fork(), salts_);
  }
  void begin(const PieceInfo& piece) override {
    const std::uint64_t first = RecordId::of(piece.file, 0).bits;
    PieceInfo apart = piece;
    apart.keepsFilesApart = true;
    // The ranges of two files no longer touch, and the file's number drops out of its sample.
    apart.ids = {std::max(piece.ids.begin, first), std::min(piece.ids.end, RecordId::of(piece.file + 1, 0).bits - 1)};
    apart.salt = (*salts_)[piece.file] ^ first;
    inner_->begin(apart);
  }
  void add(const SoundRecord& record) override { inner_->add(record); }
  void end(std::uint64_t damagedRecords) override { inner_->end(damagedRecords); }
  [[nodiscard]] bool accepts(const Accumulator& other) const override {
    return inner_->accepts(*static_cast<const FilesApart&>(other).inner_);
  }
  void merge(Accumulator& other) override { inner_->merge(*static_cast<FilesApart&>(other).inner_); }

 private:
  AccumulatorPtr inner_;
  Salts salts_;
};

}  // namespace

AccumulatorPtr groupOf(std::vector<AccumulatorPtr> members) {
  return std::make_shared<AccumulatorGroup>(std::move(members));
}

AccumulatorPtr keepingFilesApart(AccumulatorPtr inner, std::vector<std::uint64_t> salts) {
  return std::make_shared<FilesApart>(std::move(inner),
                                      std::make_shared<const std::vector<std::uint64_t>>(std::move(salts)));
}

}  // namespace rs
