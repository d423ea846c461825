pub static KIND: crate::oracle::Kind = crate::oracle::Kind {
    name: "pasmith",
    about: "checksums of random Object Pascal programs, rung by rung",
    options: crate::oracle::Options::of::<std::collections::BTreeMap<String, String>>(),
    caches: &[],
    open: |_| Err(crate::Error::usage("this oracle is not built yet")),
    check: |_| Ok(Vec::new()),
};
