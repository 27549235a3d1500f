#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return gcmeter::cli::main(argc, argv);
}
