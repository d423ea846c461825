pub static KIND: crate::oracle::Kind = crate::oracle::Kind {
    name: "families",
    about: "relations that an ABI checker's reports must keep",
    options: crate::oracle::Options::of::<std::collections::BTreeMap<String, String>>(),
    caches: &[],
    open: |_| Err(crate::Error::usage("this oracle is not built yet")),
    check: |_| Ok(Vec::new()),
};
