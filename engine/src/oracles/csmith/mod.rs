pub static KIND: crate::oracle::Kind = crate::oracle::Kind {
    name: "csmith",
    about: "checksums and layouts of random C programs",
    options: crate::oracle::Options::of::<std::collections::BTreeMap<String, String>>(),
    caches: &[],
    open: |_| Err(crate::Error::usage("this oracle is not built yet")),
    check: |_| Ok(Vec::new()),
};
