#include "model/allocation.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "model/merge.hpp"

namespace gcmeter::model {

void rank_sites(std::vector<AllocationSite>& sites, std::size_t most) {
  std::map<std::pair<std::string, std::string>, std::int64_t> sums;
  AllocationSite rest{std::string{all_others}, std::string{all_others}};
  for (const AllocationSite& site : sites)
    merge_detail::add_number(site.type == all_others ? rest.bytes : sums[{site.method, site.type}], site.bytes);
  sites.clear();
  for (const auto& [names, bytes] : sums) sites.push_back({names.first, names.second, bytes});
  std::ranges::stable_sort(sites, std::greater{}, &AllocationSite::bytes);
  for (; sites.size() > most; sites.pop_back()) merge_detail::add_number(rest.bytes, sites.back().bytes);
  if (rest.bytes > 0) sites.push_back(rest);
}

void rank_classes(std::vector<AllocatedClass>& classes, std::size_t most) {
  std::vector<AllocationSite> sites;
  sites.reserve(classes.size());
  for (const AllocatedClass& each : classes) sites.push_back({"", each.type, each.bytes});
  rank_sites(sites, most);
  classes.clear();
  for (const AllocationSite& site : sites) classes.push_back({site.type, site.bytes});
}

void CodeSamples::add(const CodeSamples& part) {
  sites.insert(sites.end(), part.sites.begin(), part.sites.end());
  classes.insert(classes.end(), part.classes.begin(), part.classes.end());
  rank_sites(sites);
  rank_classes(classes);
  // The tree, the suspects and the callers describe one run, so a sum has none.
  *this = {std::move(sites), std::move(classes)};
}

double bytes_of(const std::vector<AllocationSite>& sites) {
  double all = 0;
  for (const AllocationSite& site : sites) all += static_cast<double>(site.bytes);
  return all;
}

}  // namespace gcmeter::model
