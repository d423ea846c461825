pub static KIND: crate::oracle::Kind = crate::oracle::Kind {
    name: "probes",
    about: "what whole C programs print, and how they end",
    options: crate::oracle::Options::of::<std::collections::BTreeMap<String, String>>(),
    caches: &[],
    open: |_| Err(crate::Error::usage("this oracle is not built yet")),
    check: |_| Ok(Vec::new()),
};
