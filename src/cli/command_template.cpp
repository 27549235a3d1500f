#include "cli/command_template.hpp"

#include <algorithm>
#include <cctype>

namespace gcmeter::cli {
namespace {

bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

bool is_name(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

/// Builds the words, and the script for a shell, side by side.
class Splitter {
 public:
  void add_typed(char c) {
    script_ += c;
    if (std::exchange(escaped_, false)) {
      if (quote_ == '"' && !is_one_of(c, "$`\"\\\n")) append('\\');
      if (c != '\n') append(c);
    } else if (c == '\\' && quote_ != '\'') {
      escaped_ = true;
    } else if (quote_ == 0 ? is_one_of(c, "'\"") : c == quote_) {
      quote_ = quote_ == 0 ? c : '\0';
      start_word();
    } else {
      needs_shell_ |= quote_ == 0 ? is_syntax(c) : quote_ == '"' && is_one_of(c, "$`");
      add_plain(c);
    }
  }

  void add_value(std::string_view value) {
    for (const char c : value) {
      const bool is_plain = std::isalnum(static_cast<unsigned char>(c)) != 0 || is_one_of(c, " \t-_+.,:/=");
      if (quote_ == '\'' && c == '\'') {
        script_ += R"('\'')";
      } else if (quote_ == 0 && c == '\n') {
        script_ += "'\n'";
      } else {
        if (quote_ == 0 ? !is_plain : quote_ == '"' && is_one_of(c, "$`\"\\")) script_ += '\\';
        script_ += c;
      }
      add_plain(c);
    }
  }

  /// In \{NAME} and ${NAME} the braces are not ours.
  bool takes_value() const { return !escaped_ && (quote_ == '\'' || !script_.ends_with('$')); }

  Result<std::vector<std::string>> finish() {
    if (needs_shell_) return std::vector<std::string>{"/bin/sh", "-c", script_};
    if (quote_ != 0 || escaped_) return failure("a quote is not closed in: {}", script_);
    if (words_.empty()) return failure("a command is empty");
    return words_;
  }

 private:
  bool is_syntax(char c) const {
    const std::string_view word = in_word_ ? std::string_view{words_.back()} : "";
    // No file matches an option such as -Xlog:gc*.
    return is_one_of(c, "|&;<>()$`\n") || (is_one_of(c, "*?[") && !word.starts_with('-')) ||
           (!in_word_ && is_one_of(c, "#~!")) || (c == '=' && words_.size() == 1 && is_name(word));
  }

  void start_word() {
    if (!std::exchange(in_word_, true)) words_.emplace_back();
  }
  void append(char c) {
    start_word();
    words_.back() += c;
  }
  void add_plain(char c) {
    if (quote_ == 0 && is_one_of(c, " \t")) {
      in_word_ = false;
    } else {
      append(c);
    }
  }

  std::vector<std::string> words_;
  std::string script_;
  char quote_ = 0;
  bool escaped_ = false;
  bool in_word_ = false;
  bool needs_shell_ = false;
};

}  // namespace

Result<std::vector<std::string>> command_words(std::string_view text, const model::Parameters& parameters) {
  Splitter splitter;
  while (!text.empty()) {
    const auto named = std::ranges::find_if(parameters, [&](const auto& parameter) {
      return text.front() == '{' && text.starts_with('{' + parameter.first + '}');
    });
    if (named != parameters.end() && splitter.takes_value()) {
      splitter.add_value(named->second);
      text.remove_prefix(named->first.size() + 2);
    } else {
      splitter.add_typed(text.front());
      text.remove_prefix(1);
    }
  }
  return splitter.finish();
}

std::vector<std::string> split_values(std::string_view list) {
  std::vector<std::string> values(1);
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (list[i] == ',') {
      values.emplace_back();
      continue;
    }
    if (list.substr(i).starts_with("\\,") || list.substr(i).starts_with("\\\\")) ++i;
    values.back() += list[i];
  }
  // As in "Serial, G1".
  for (std::string& value : values) value.erase(0, value.find_first_not_of(' ')).erase(value.find_last_not_of(' ') + 1);
  return values;
}

}  // namespace gcmeter::cli
