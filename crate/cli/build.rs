//! A compile takes about as long as starting the process. On Linux, an executable at a fixed address starts sooner,
//! since the loader need not touch every page of SPIR-V's grammar and naga's tables to relocate them.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
