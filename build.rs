fn main() {
    // `include_dir!` cannot tell cargo about files that are added later.
    println!("cargo::rerun-if-changed=data");
}
