#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <variant>

#include "core/date.hpp"
#include "model/vocabulary.hpp"

/// Puts the values of a JSON stream into the model, by its lists of fields. Everything here throws `InputError`.
namespace gcmeter::sources::profile {

/// Where one value goes.
class Slot {
 public:
  using Scalar = std::variant<bool, std::int64_t, double, std::string>;

  virtual ~Slot() = default;
  virtual void set_null() { throw InputError{"it is missing"}; }
  virtual void set(const Scalar& /*value*/) { wrong_type(); }
  virtual void open(bool /*is_list*/) { wrong_type(); }
  /// Of an open object or list. Null for a key that this release does not know.
  virtual std::unique_ptr<Slot> inner(const std::string& /*key*/) { return nullptr; }
  virtual void close() {}

 protected:
  [[noreturn]] static void wrong_type() { throw InputError{"it has the wrong type"}; }

  template <class T>
  static const T& as(const Scalar& value) {
    if (!std::holds_alternative<T>(value)) wrong_type();
    return std::get<T>(value);
  }
};

/// Whatever a record must satisfy beyond its types. reader.cpp has those that need any.
template <class T>
void check_record(T& record);

template <class T>
std::unique_ptr<Slot> slot_for(T& value, std::string_view key);

template <class T>
class ScalarSlot : public Slot {
 public:
  ScalarSlot(T& value, std::string_view key) : value_{value}, is_any_count_{key == "items"} {}

  void set(const Scalar& given) override {
    if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
      value_ = as<T>(given);
    } else if constexpr (std::is_enum_v<T>) {
      value_ = model::value_for<T>(as<std::string>(given));
    } else if constexpr (std::is_same_v<T, double>) {
      value_ = std::clamp(real(given), 0.0, largest_real);
    } else if constexpr (std::is_same_v<T, int>) {
      value_ = static_cast<int>(whole(given, largest_int));
    } else if constexpr (std::is_same_v<T, std::int64_t>) {
      value_ = whole(given, is_any_count_ ? largest_time : largest_amount);
    } else if constexpr (std::is_same_v<T, model::Fact>) {
      std::visit(
          [this]<class Given>(const Given& fact) {
            value_ = std::conditional_t<std::is_same_v<Given, bool>, std::int64_t, Given>{fact};
          },
          given);
    } else if constexpr (std::is_same_v<T, std::chrono::system_clock::time_point>) {
      const auto ns = core::parse_date(as<std::string>(given));
      if (!ns) throw InputError{"it is not a date"};
      value_ = T{std::chrono::nanoseconds{*ns}};
    } else {
      value_ = T::from_ns(whole(given, largest_time));
    }
  }

 private:
  // Sums over many files cannot overflow below these.
  static constexpr double largest_real = 1e9;
  static constexpr double largest_int = 0x1p30;
  static constexpr double largest_amount = 0x1p49;
  static constexpr double largest_time = 0x1p62;

  static double real(const Scalar& given) {
    const auto* number = std::get_if<std::int64_t>(&given);
    return number ? static_cast<double>(*number) : as<double>(given);
  }
  static std::int64_t whole(const Scalar& given, double largest) {
    if (real(given) < 0 || real(given) > largest) throw InputError{"it is not a number in range"};
    const auto* number = std::get_if<std::int64_t>(&given);
    return number ? *number : static_cast<std::int64_t>(real(given));
  }

  T& value_;
  bool is_any_count_;  ///< Work items may be bytes.
};

template <class T>
class OptionalSlot : public Slot {
 public:
  OptionalSlot(std::optional<T>& value, std::string_view key)
      : value_{value}, known_{slot_for(value.emplace(T{}), key)} {}

  void set_null() override { value_.reset(); }
  void set(const Scalar& given) override { known_->set(given); }
  void open(bool is_list) override { known_->open(is_list); }
  std::unique_ptr<Slot> inner(const std::string& key) override { return known_->inner(key); }
  void close() override { known_->close(); }

 private:
  std::optional<T>& value_;
  std::unique_ptr<Slot> known_;
};

template <class T>
class ListSlot : public Slot {
 public:
  explicit ListSlot(T& list) : list_{list} { list_.clear(); }

  void set_null() override {}
  void open(bool is_list) override {
    if (is_list == model::is_named<T>) wrong_type();
  }
  std::unique_ptr<Slot> inner([[maybe_unused]] const std::string& key) override {
    constexpr std::size_t longest = 100'000;
    if (list_.size() == longest) throw InputError{"it is not a list of up to {}", longest};
    auto& item = list_.emplace_back();
    if constexpr (model::is_named<T>) {
      item.first = key;
      return slot_for(item.second, "");
    } else {
      return slot_for(item, "");
    }
  }

 private:
  T& list_;
};

/// Only an optional, a list or a field that is written when set may be missing.
template <class T>
class RecordSlot : public Slot {
 public:
  explicit RecordSlot(T& record) : record_{record} {}

  void open(bool is_list) override {
    if (is_list) throw InputError{"an object is expected"};
  }
  std::unique_ptr<Slot> inner(const std::string& key) override {
    std::unique_ptr<Slot> slot;
    model::for_each_value(record_, [&](auto& value, const model::Field& field) {
      if (field.key != key) return;
      slot = slot_for(value, field.key);
      seen_.insert(field.key);
    });
    return slot;
  }
  void close() override {
    check_record(record_);
    model::for_each_value(record_, [&]<class Member>(Member& /*value*/, const model::Field& field) {
      const bool is_needed =
          !model::is_optional<Member> && !model::is_list<Member> && field.presence == model::Presence::always;
      if (is_needed && !seen_.contains(field.key)) throw InputError{"{}: it is missing", field.key};
    });
  }

 private:
  T& record_;
  std::set<std::string_view> seen_;
};

/// `make_unique` would instantiate a smart pointer for each of some eighty types, which doubles the time to compile.
template <class T>
std::unique_ptr<Slot> slot_for(T& value, [[maybe_unused]] std::string_view key) {
  if constexpr (model::is_optional<T>) {
    return std::unique_ptr<Slot>{new OptionalSlot<typename T::value_type>{value, key}};
  } else if constexpr (model::is_list<T>) {
    return std::unique_ptr<Slot>{new ListSlot<T>{value}};
  } else if constexpr (model::Record<T>) {
    return std::unique_ptr<Slot>{new RecordSlot<T>{value}};
  } else {
    return std::unique_ptr<Slot>{new ScalarSlot<T>{value, key}};
  }
}

}  // namespace gcmeter::sources::profile
