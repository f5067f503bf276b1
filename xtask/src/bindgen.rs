//! `bindgen MODULE FOLDER` writes a WebAssembly module into a site, with the script that loads it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [module, folder] = [1, 2].map(|at| std::env::args_os().nth(at).ok_or("usage: bindgen MODULE FOLDER"));
    Ok(wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module?)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(folder?)?)
}
