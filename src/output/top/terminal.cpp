// The only file that includes ncurses, whose macros take common names.
#include "output/top/terminal.hpp"

#include <langinfo.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <csignal>
#include <cstdlib>

#include "core/text.hpp"

#define NCURSES_NOMACROS
#include <curses.h>

namespace gcmeter::output {
namespace {

constexpr std::array ending_signals{SIGHUP,  SIGINT,  SIGQUIT, SIGILL,  SIGABRT, SIGBUS,  SIGFPE,
                                    SIGUSR1, SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};

/// What a signal handler needs to undo ncurses, which it may not call.
struct Undo {
  termios modes{};
  std::array<char, 256> sequence{};
  std::size_t size = 0;
} undo;

extern "C" void restore_and_die(int signal) {
  std::ignore = ::write(STDOUT_FILENO, undo.sequence.data(), undo.size);
  ::tcsetattr(STDOUT_FILENO, TCSANOW, &undo.modes);
  ::signal(signal, SIG_DFL);
  ::raise(signal);
}

void handle_ending_signals(void (*handler)(int)) {
  for (const int signal : ending_signals) {
    if (::signal(signal, handler) == SIG_IGN) ::signal(signal, SIG_IGN);
  }
}

constexpr auto special_keys = std::to_array<std::pair<int, int>>({
    {KEY_UP, Terminal::up},
    {KEY_DOWN, Terminal::down},
    {KEY_LEFT, Terminal::left},
    {KEY_RIGHT, Terminal::right},
    {KEY_PPAGE, Terminal::page_up},
    {KEY_NPAGE, Terminal::page_down},
    {KEY_HOME, Terminal::home},
    {KEY_END, Terminal::end},
    {KEY_BACKSPACE, Terminal::erase},
    {'\x7f', Terminal::erase},
    {'\b', Terminal::erase},
    {KEY_ENTER, '\n'},
    {KEY_RESIZE, Terminal::resized},
});

class Curses : public Terminal {
 public:
  explicit Curses(SCREEN* screen) : screen_{screen} {
    std::string sequence;
    for (const char* name : {"sgr0", "cnorm", "rmkx", "rmcup"}) sequence += ::tigetstr(name) ? ::tigetstr(name) : "";
    undo.size = sequence.copy(undo.sequence.data(), undo.sequence.size());
    ::cbreak();
    ::noecho();
    ::keypad(stdscr, true);
    ::nodelay(stdscr, true);
    ::set_escdelay(50);
    ::curs_set(0);
    const char* no_color = std::getenv("NO_COLOR");
    coloured_ = (no_color == nullptr || *no_color == '\0') && ::has_colors() && ::start_color() == OK &&
                ::use_default_colors() == OK;
    if (!coloured_) return;
    ::init_pair(1, COLOR_BLACK, COLOR_CYAN);
    ::init_pair(2, COLOR_RED, -1);
  }
  Curses(const Curses&) = delete;
  Curses& operator=(const Curses&) = delete;
  ~Curses() override {
    ::endwin();
    handle_ending_signals(SIG_DFL);
    ::delscreen(screen_);
  }

  std::size_t width() const override { return static_cast<std::size_t>(std::max(COLS, 1)); }
  std::size_t height() const override { return static_cast<std::size_t>(std::max(LINES, 1)); }
  bool has_unicode() const override { return std::string_view{::nl_langinfo(CODESET)} == "UTF-8"; }

  void draw(const std::vector<Line>& lines) override {
    for (std::size_t y = 0; y < height(); ++y) {
      // Wide characters can run into the next line, which is then drawn over them.
      const Line line = y < lines.size() ? lines[y] : Line{};
      ::wattrset(stdscr, static_cast<int>(attributes_of(line.look)));
      ::mvaddstr(static_cast<int>(y), 0, core::align_left(core::shorten(line.text, width()), width()).c_str());
    }
    ::refresh();
  }

  std::optional<int> wait_for_key(std::chrono::milliseconds longest) override {
    int key = ::getch();
    if (key == ERR) {
      pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
      ::poll(&input, 1, static_cast<int>(std::clamp<std::int64_t>(longest.count(), 0, 60'000)));
      if ((input.revents & (POLLHUP | POLLERR | POLLNVAL)) != 0) return hung_up;
      key = ::getch();
    }
    const auto* const special = std::ranges::find(special_keys, key, &std::pair<int, int>::first);
    if (special != special_keys.end()) return special->second;
    return key >= 0 && key < 256 ? std::optional{key} : std::nullopt;
  }

 private:
  attr_t attributes_of(Look look) const {
    if (look == Look::heading) return coloured_ ? static_cast<attr_t>(::COLOR_PAIR(1)) : A_UNDERLINE;
    if (look == Look::alarm) return coloured_ ? static_cast<attr_t>(::COLOR_PAIR(2)) | A_BOLD : A_BOLD;
    return look == Look::selected ? A_REVERSE : A_NORMAL;
  }

  SCREEN* screen_;
  bool coloured_ = false;
};

}  // namespace

Result<std::unique_ptr<Terminal>> Terminal::open() {
  std::ignore = std::setlocale(LC_CTYPE, "");
  ::tcgetattr(STDOUT_FILENO, &undo.modes);
  handle_ending_signals(restore_and_die);
  SCREEN* screen = ::newterm(nullptr, stdout, stdin);
  if (!screen) return failure("this terminal's type is not known. Set TERM, or use `gcmeter top | cat` for one table");
  return std::make_unique<Curses>(screen);
}

}  // namespace gcmeter::output
