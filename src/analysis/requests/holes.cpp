#include "analysis/requests/holes.hpp"

#include <algorithm>

#include "model/result.hpp"

namespace gcmeter::analysis::requests {

void Holes::keep(const Hole& hole) {
  constexpr std::size_t least_kept = 20'000;
  kept_.push_back(hole);
  if (kept_.size() < 2 * least_kept) return;
  std::ranges::nth_element(kept_, kept_.begin() + least_kept, std::greater{}, &Hole::room);
  complete_from_ = kept_[least_kept].room;
  kept_.resize(least_kept);
}

std::vector<Hole> Holes::sorted() const {
  std::vector<Hole> holes = kept_;
  std::ranges::sort(holes, std::greater{}, &Hole::room);
  return holes;
}

void TraceFinder::end_requests(std::int64_t until) {
  const std::int64_t doubt = log_.stamp_step + log_.duration_step;
  for (; !open_.empty() && open_.top() <= until; open_.pop()) {
    const std::int64_t end = open_.top();
    if (end > last_end_) traces_.gaps.add({{last_end_, end + doubt}, end + doubt - last_end_});
    last_end_ = end;
  }
}

void TraceFinder::add(model::Period request) {
  constexpr std::size_t most_open = 500'000;
  // One that lies within an earlier request is no sign of its own.
  if (request.to > traces_.span.to) {
    const std::int64_t room = request.length() + log_.duration_step;
    traces_.slow_requests.add({{request.from, request.from + room + log_.stamp_step}, room});
  }
  traces_.span = {std::min(traces_.span.from, request.from), std::max(traces_.span.to, request.to)};
  traces_.last_start = request.from;
  if (log_.is_coarse()) return;
  end_requests(request.from);
  if (open_.size() == most_open)
    throw InputError{"more than {} requests are open at once, the limit. Check the unit of their durations", most_open};
  open_.push(request.to);
}

Traces TraceFinder::finish() {
  end_requests(INT64_MAX);
  traces_.span.to += log_.stamp_step;
  return std::move(traces_);
}

}  // namespace gcmeter::analysis::requests
