// Preloaded into the built command. When that exits, this saves the compiled code of each script beside it.
const v8 = require("node:v8");
const vm = require("node:vm");
const { renameSync, writeFileSync } = require("node:fs");

// V8 would drop the code of functions that ran only early on. It would also note which ones it compiled further, and
// do so at their first call in every run, which one cluster does not repay. A cache is read and written without these.
const whileRunning = () => v8.setFlagsFromString("--no-flush-bytecode --no-sparkplug");
const asUsual = () => v8.setFlagsFromString("--flush-bytecode --sparkplug");
const scripts = new Map();

vm.Script = class extends vm.Script {
  constructor(source, options) {
    asUsual();
    super(source, options);
    whileRunning();
    // A refused cache would show in nothing but the time.
    if (this.cachedDataRejected) throw new Error(`V8 refuses the code cache of ${options.filename}.`);
    scripts.set(`${options.filename}.cache`, this);
  }
};

process.on("exit", () => {
  asUsual();
  for (const [path, script] of scripts) {
    writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    renameSync(`${path}.${process.pid}`, path);
  }
});
