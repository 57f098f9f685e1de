// A pass plugin for opt, whose one pass only toils.
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/PassBuilder.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

extern "C" void toil(void);

struct ToilPass : PassInfoMixin<ToilPass> {
  PreservedAnalyses run(Module &, ModuleAnalysisManager &) {
    toil();
    return PreservedAnalyses::all();
  }
};

static bool parse(StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
  if (name != "toil") return false;
  passes.addPass(ToilPass());
  return true;
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "toil", "1", [](PassBuilder &builder) { builder.registerPipelineParsingCallback(parse); }};
}
