#include "host/report/javascript.hpp"

#include <js/CompilationAndEvaluation.h>
#include <js/Conversions.h>
#include <js/Initialization.h>
#include <js/SourceText.h>
#include <jsapi.h>
#include <jsfriendapi.h>

#include <memory>
#include <stdexcept>

namespace approxgap {
namespace {

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error("SpiderMonkey, which draws the figures, cannot start");
}

struct Engine {
  Engine() { require(JS_Init()); }
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { JS_ShutDown(); }
};

std::string text_of(JSContext* context, JS::HandleValue value) {
  const JS::RootedString text(context, JS::ToString(context, value));
  const JS::UniqueChars bytes = text == nullptr ? nullptr : JS_EncodeStringToUTF8(context, text);
  require(bytes != nullptr);
  return bytes.get();
}

void evaluate(JSContext* context, const std::string& text, JS::MutableHandleValue result) {
  JS::SourceText<mozilla::Utf8Unit> source;
  require(source.init(context, text.data(), text.size(), JS::SourceOwnership::Borrowed));
  if (JS::Evaluate(context, JS::CompileOptions(context), source, result)) return;
  require(JS_GetPendingException(context, result));
  JS_ClearPendingException(context);
  throw std::runtime_error("a script failed: " + text_of(context, result));
}

}  // namespace

std::string run_javascript(const std::string& source, const std::string& expression) {
  static const Engine kEngine;
  static constexpr JSClass kGlobal{
      "Global", JSCLASS_GLOBAL_FLAGS, &JS::DefaultGlobalClassOps, nullptr, nullptr, nullptr};
  constexpr std::uint32_t kMostHeapBytes = 1 << 30;
  const std::unique_ptr<JSContext, void (*)(JSContext*)> owner(JS_NewContext(kMostHeapBytes),
                                                               JS_DestroyContext);
  JSContext* const context = owner.get();
  require(context != nullptr && js::UseInternalJobQueues(context) &&
          JS::InitSelfHostedCode(context));
  const JS::RootedObject global(
      context,
      JS_NewGlobalObject(context, &kGlobal, nullptr, JS::FireOnNewGlobalHook, JS::RealmOptions()));
  require(global != nullptr);
  const JSAutoRealm realm(context, global);
  JS::RootedValue result(context);
  evaluate(context, source, &result);
  js::RunJobs(context);
  evaluate(context, expression, &result);
  return text_of(context, result);
}

}  // namespace approxgap
