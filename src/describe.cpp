// Prints what is generated from the command's own definitions. It is not installed.
#include <iostream>
#include <map>
#include <string_view>

#include "analysis/diagnose/diagnose.hpp"
#include "cli/manual.hpp"
#include "describe/schema.hpp"
#include "output/export/prometheus.hpp"

int main(int argc, char** argv) {
  using namespace gcmeter;
  const std::map<std::string_view, std::string (*)()> writers{{"man", cli::manual_page},
                                                              {"bash", cli::bash_completion},
                                                              {"zsh", cli::zsh_completion},
                                                              {"fish", cli::fish_completion},
                                                              {"metrics", output::metrics_reference},
                                                              {"notes", model::NoteKind::reference},
                                                              {"findings", analysis::findings_reference},
                                                              {"schema", describe::profile_schema},
                                                              {"types", describe::page_types}};
  const auto writer = writers.find(argc == 2 ? argv[1] : "");
  if (writer == writers.end()) {
    std::cerr << "usage: gcmeter-describe man|bash|zsh|fish|metrics|notes|findings|schema|types\n";
    return 2;
  }
  return std::cout << writer->second() << std::flush ? 0 : 1;
}
