pub static LAYOUT: crate::oracle::Kind = crate::oracle::Kind {
    name: "layout",
    about: "x",
    options: crate::oracle::Options::of::<std::collections::BTreeMap<String, String>>(),
    caches: &[],
    open: |_| Err(crate::Error::usage("this oracle is not built yet")),
    check: |_| Ok(Vec::new()),
};
pub static LAYOUT_BITS: crate::oracle::Kind = crate::oracle::Kind {
    name: "layout-bits",
    about: "x",
    options: crate::oracle::Options::of::<std::collections::BTreeMap<String, String>>(),
    caches: &[],
    open: |_| Err(crate::Error::usage("this oracle is not built yet")),
    check: |_| Ok(Vec::new()),
};
