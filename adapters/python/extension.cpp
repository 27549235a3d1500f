// The part of the Python module that runs in each collection. It uses the stable ABI, and libgcmeter's public API.
// It must depend on the layout of no Python object, since free-threaded builds load the same file.
#include <pyconfig.h>
#ifndef Py_GIL_DISABLED
#define Py_LIMITED_API 0x03080000  // NOLINT(readability-identifier-naming)
#endif
#include <Python.h>
#include <gcmeter/gcmeter.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <memory>
#include <mutex>
#include <tuple>

namespace gcmeter::python {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::size_t generations = 3;
using Earlier = std::array<CollectorOptions, generations>;

struct Timings {
  explicit Timings(const Earlier& earlier) {
    for (std::size_t i = 0; i < generations; ++i) {
      phases.add_collector("Generation " + std::to_string(i), earlier.at(i));
      phases.add({.name = "Generation " + std::to_string(i), .kind = Kind::pause});
    }
  }

  Phases phases;
};

/// Collections never overlap. But in a free-threaded build, `finish` may come from another thread during one.
class Observer {
 public:
  Observer(const Earlier& earlier, const Options& options) : meter_{Timings{earlier}.phases, options} {}

  void on_start(std::size_t generation) {
    const std::scoped_lock lock{mutex_};
    operation_ = meter_.gc_operation();
    generation_ = static_cast<std::uint32_t>(std::min(generation, generations - 1));
    began_ = Clock::now();
  }

  void on_stop(std::uint64_t collected) {
    const std::scoped_lock lock{mutex_};
    const Interval time{std::exchange(began_, {}), Clock::now()};
    operation_.end();
    if (time.began == TimePoint{}) return;
    Cycle cycle = meter_.begin_cycle({.collector = CollectorId{generation_}, .began = time.began});
    cycle.add_phase(PhaseId{generation_}, {time});
    cycle.memory({.objects_collected = collected});
    cycle.ended_at(time.ended);
    cycle.end();
    ++seen_;
    if (may_flush(time)) std::ignore = meter_.flush();
  }

  /// A program may take our callback away, and the figures are then lower bounds.
  void finish(std::uint64_t collections) {
    const std::scoped_lock lock{mutex_};
    if (collections > seen_) meter_.set_enabled(false);
    std::ignore = meter_.shutdown();
  }

  std::error_code recording_error() const { return meter_.problems().jfr; }

 private:
  /// A flush costs more than a young collection, so only a short burst of those gets one each.
  bool may_flush(Interval pause) {
    constexpr std::chrono::milliseconds spacing{50};
    constexpr std::chrono::milliseconds long_pause{5};
    constexpr int burst = 20;
    if (pause.ended < flush_allowed_ && pause.ended - pause.began < long_pause) return false;
    flush_allowed_ = std::clamp(flush_allowed_ + spacing, pause.ended - (burst * spacing), pause.ended + spacing);
    return true;
  }

  std::mutex mutex_;
  Meter meter_;
  GcOperation operation_;
  TimePoint began_;
  TimePoint flush_allowed_;
  std::uint32_t generation_ = 0;
  std::uint64_t seen_ = 0;
};

Observer* observer_in(PyObject* capsule) {
  return static_cast<Observer*>(PyCapsule_GetPointer(capsule, nullptr));
}

std::uint64_t number_in(PyObject* info, const char* key) {
  PyObject* const value = PyDict_GetItemString(info, key);
  const long long number = value ? PyLong_AsLongLong(value) : 0;
  PyErr_Clear();
  return static_cast<std::uint64_t>(std::max(number, 0LL));
}

PyObject* on_collection(PyObject* capsule, PyObject* arguments) {
  PyObject* phase = nullptr;
  PyObject* info = nullptr;
  if (PyArg_ParseTuple(arguments, "UO!", &phase, &PyDict_Type, &info) == 0) return nullptr;
  try {
    if (PyUnicode_CompareWithASCIIString(phase, "start") == 0) {
      observer_in(capsule)->on_start(number_in(info, "generation"));
    } else {
      observer_in(capsule)->on_stop(number_in(info, "collected"));
    }
  } catch (const std::exception&) {
    return PyErr_NoMemory();
  }
  return Py_BuildValue("");
}

PyObject* finish(PyObject* capsule, PyObject* collections) {
  const unsigned long long count = PyLong_AsUnsignedLongLong(collections);
  if (PyErr_Occurred()) return nullptr;
  try {
    observer_in(capsule)->finish(count);
  } catch (const std::exception&) {
    return PyErr_NoMemory();
  }
  return Py_BuildValue("");
}

PyMethodDef callback_method{"gcmeter", on_collection, METH_VARARGS, nullptr};
PyMethodDef finish_method{"finish", finish, METH_O, nullptr};

PyObject* observe(PyObject* /*module*/, PyObject* arguments) {
  const char* version = nullptr;
  const char* program = nullptr;
  const char* path = nullptr;
  int counters = 0;
  std::array<unsigned long long, 2 * generations> counts{};
  if (PyArg_ParseTuple(arguments, "syyp(KKK)(KKK)", &version, &program, &path, &counters, counts.data(), &counts[1],
                       &counts[2], &counts[3], &counts[4], &counts[5]) == 0)
    return nullptr;
  Earlier earlier;
  for (std::size_t i = 0; i < generations; ++i)
    earlier.at(i) = {i + 1 == generations, counts.at(i), counts.at(generations + i)};
  try {
    auto observer = std::make_unique<Observer>(earlier, Options{.max_workers = 0,
                                                                .max_open_cycles = 1,
                                                                .hsperfdata = counters != 0,
                                                                .runtime = "cpython",
                                                                .jfr_path = path,
                                                                .abort_on_misuse = false,
                                                                .runtime_version = version,
                                                                .program = program});
    if (const std::error_code error = observer->recording_error()) {
      errno = error.value();
      return PyErr_SetFromErrnoWithFilename(PyExc_OSError, path);
    }
    PyObject* const capsule =
        PyCapsule_New(observer.get(), nullptr, [](PyObject* owner) { delete observer_in(owner); });
    if (!capsule) return nullptr;
    std::ignore = observer.release();
    PyObject* const pair =
        Py_BuildValue("NN", PyCFunction_New(&callback_method, capsule), PyCFunction_New(&finish_method, capsule));
    Py_DecRef(capsule);
    return pair;
  } catch (const std::exception&) {
    return PyErr_NoMemory();
  }
}

std::array<PyMethodDef, 2> methods{{{"observe", observe, METH_VARARGS, nullptr}, {}}};
PyModuleDef definition{
    PyModuleDef_HEAD_INIT, "_gcmeter", nullptr, 0, methods.data(), nullptr, nullptr, nullptr, nullptr};

}  // namespace
}  // namespace gcmeter::python

/// The module's one function, for an interpreter that cannot import the module.
extern "C" __attribute__((visibility("default"))) PyObject* gcmeter_python_observe() {
  return PyCFunction_New(gcmeter::python::methods.data(), nullptr);
}

// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__gcmeter() {
  return PyModule_Create(&gcmeter::python::definition);
}
