//! `groundline-bindgen web|no-modules MODULE.wasm FOLDER NAME` writes a module's JavaScript glue.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [target, module, folder, name] = &arguments[..] else {
        return Err("give the target, the module, the folder to write to, and the name".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.web(target == "web")?.no_modules(target == "no-modules")?;
    bindgen.typescript(true).omit_default_module_path(true);
    bindgen.remove_name_section(std::env::var_os("GROUNDLINE_KEEP_NAMES").is_none());
    Ok(bindgen.remove_producers_section(true).input_path(module).out_name(name).generate(folder)?)
}
