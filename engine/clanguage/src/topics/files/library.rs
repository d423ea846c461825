//! The C library, which another compiler has built.

use crate::topics::shared::*;
use crate::topics::text::string_text;

/// A function of the C library as any other external function.
pub fn declared_by_hand(g: &mut Generator) {
    let text = qualified(Const, Char).pointer();
    let format = Expr::token("format", qualified(Qualifier::Restrict, &text));
    let printf = Declaration::from(Int).variadic_function(text).named("printf").expr();
    if g.uses(C::BlockExtern, 0.3) {
        g.emit(Declaration::from(Int).variadic_function(format).named("printf").prefixed("extern"));
    }
    let (storage, address) = (g.storage(), g.pick(&[printf.clone(), printf.address()]));
    let entry = g.object(storage, pointer_to(&printf.ty).array(2), braces((0, address))).at(1);
    g.emit(entry.call((string("called %d %s %g\\n"), 1, string("two"), 3.0)));
    observe(g, "is-same", entry.with("==", printf));
}

/// A struct of the library, of which only `members` matter.
fn library_struct(name: &str, members: &[&str]) -> Type {
    structure("", Vec::from_iter(members.iter().map(|it| Expr::token(*it, Long))))
        .ty()
        .typedef(name)
}

/// Its objects, and the functions that take or give more than integers.
pub fn calls(g: &mut Generator) {
    ["errno.h", "stdio.h", "stdlib.h"].into_iter().for_each(|header| include_library(g, header));
    match g.choose(&[C::Plain, C::FunctionPointer, C::StructValue, C::VaListArgument, C::Floating])
    {
        C::FunctionPointer => callback(g),
        C::StructValue => {
            let (name, dividend) = (g.pick(&["div", "ldiv", "lldiv"]), int(g.between(1, 999)));
            let both = Expr::token("both", library_struct(&format!("{name}_t"), &["quot", "rem"]));
            g.emit(both.is(call(name, &both.ty, (-dividend, opaque(7)))));
            let rest = call(name, &both.ty, (9, 4)).member("rem");
            observe(g, "parts", both.member("quot") * 10 + both.member("rem") + rest);
        }
        C::VaListArgument => formatted(g),
        C::Floating => {
            let (name, ty) = g.variant(&[
                (C::Plain, ("strtod", Double)),
                (C::Float, ("strtof", Float)),
                (C::LongDouble, ("strtold", LongDouble)),
            ]);
            g.show("sum", call(name, ty, (string("2.5"), 0)) + call(name, ty, (string("4"), 0)));
        }
        _ => {
            let ([errno, too_large], file) =
                (names(Int, ["errno", "ERANGE"]), Type::Named("FILE".into()).pointer());
            g.emit((errno.set(0), call("strtol", Long, (string(&"9".repeat(23)), 0, 10))));
            observe(g, "is-too-large", errno.with("==", too_large));
            let streams = Expr::token("streams", open_array(&file));
            g.emit(streams.is(braces(names(file, ["stderr", "stdout"]).to_vec())));
            g.emit(call("fputs", Int, (string("text\\n"), streams.at(opaque(1)))));
        }
    }
}

/// The macros and types of its headers, which need no other library to be linked.
pub fn headers(g: &mut Generator) {
    let number = |text: &str| Expr::token(text, Int);
    let wide = |text: &str| prefixed_string("L", text);
    let [huge, infinity, nan] = &names(Double, ["HUGE_VAL", "INFINITY", "NAN"]);
    let (terminate, [ignored, failed]) =
        (number("SIGTERM"), names(pointer_to(Type::Void), ["SIG_IGN", "SIG_ERR"]));
    let is_ignored = call("signal", &failed.ty, (&terminate, ignored)).with("!=", &failed);
    let day = compound_literal(Type::from(Long).typedef("time_t"), 86400).address();
    let (header, uses) = g.pick(&[
        ("assert.h", vec![call("assert", Type::Void, step(1)).then(2)]),
        (
            "ctype.h",
            vec![
                !call("isdigit", Int, opaque(number("'1'"))),
                call("toupper", Int, opaque(number("'a'"))),
                !Expr::token("isspace", int_function()).parenthesised().call(number("'\\t'")),
            ],
        ),
        (
            "inttypes.h",
            vec![
                call("imaxdiv", library_struct("imaxdiv_t", &["rem"]), (-7, 2)).member("rem"),
                call(
                    "printf",
                    Int,
                    (string_text(r#""%" PRIx64 "\n""#), Expr::token("UINT64_MAX", UnsignedLong)),
                ),
            ],
        ),
        (
            "math.h",
            vec![
                huge.with(">", 1e308),
                (-infinity).with("<", -1e38),
                nan.with("!=", nan),
                call("isless", Int, (1, 1.5)),
            ],
        ),
        (
            "math.h",
            vec![
                !call("isnan", Int, nan * opaque(1)),
                !call("signbit", Int, Expr::from(-0.0) * opaque(1)),
                !call("isinf", Int, Expr::real(LongDouble, 1.5)),
            ],
        ),
        ("signal.h", vec![is_ignored.with("&&", !call("raise", Int, terminate))]),
        (
            "string.h",
            vec![
                call(
                    "strlen",
                    UnsignedLong,
                    call("strchr", pointer_to(Char), (string("abc"), number("'b'"))),
                ),
                call("memcmp", Int, (pool(), pool() + 1, pool().target().bare_size())).with("<", 0),
            ],
        ),
        (
            "time.h",
            vec![
                call("gmtime", library_struct("struct tm", &["tm_mday"]).pointer(), day)
                    .arrow("tm_mday"),
                call("difftime", Double, (5, 2)),
            ],
        ),
        (
            "wchar.h",
            vec![
                call("wcslen", UnsignedLong, concatenated((wide("a"), string(r"\x1234")))),
                call("wcscmp", Int, (wide("ab"), wide("a"))).with(">", 0),
            ],
        ),
    ]);
    include_library(g, header);
    g.list(1, 2, |g, _| {
        let used = g.pick(&uses);
        observe(g, "value", used);
    });
}

/// The library keeps values in the registers that a function must save.
fn callback(g: &mut Generator) {
    let ty = g.arithmetic_type().max(SignedChar);
    let [a, b] = names(qualified(Const, Type::Void).pointer(), ["a", "b"]);
    let head = static_head(g, "order", Int, (&a, &b));
    let order = define(g, &head, |g| {
        // How often it is called is up to the library, so it has no effects.
        let zero = g.repeatable(|g| g.expression(Mode::RUN_TIME.without_reals(), 2));
        let [x, y] = &names(qualified(Const, ty), ["x", "y"]);
        let read = |pointer: Expr| pointer.cast(pointer_to(&x.ty)).target();
        g.emit(together((x.is(read(a)), y.is(read(b)))));
        g.emit(returning(x.with(">", y) - x.with("<", y) + int(0) * !zero));
    });
    let array = any_object(g, array_of(ty, 5), braces((4, 1, 5, 3, 2)));
    g.emit(call("qsort", Type::Void, (&array, 5, array.target().bare_size(), order)));
    observe_leaves(g, "sorted", &array);
}

/// A `va_list` that the subject starts and the library reads.
fn formatted(g: &mut Generator) {
    let list = g.va_list("list");
    let pairs = g.list(1, 14, |g, index| {
        let real = |ty| Expr::real(ty, index as f64 + 0.5);
        g.variant(&[
            (C::Plain, ("%d", int(index))),
            (C::LongLong, ("%lld", Expr::constant(LongLong, index as i128) << 33)),
            (C::Floating, ("%.1f", real(Double))),
            (C::Float, ("%.1f", real(Float))),
            (C::LongDouble, ("%.1Lf", real(LongDouble))),
            (C::StringPointer, ("%s", string(&format!("s{index}")))),
        ])
    });
    let (formats, arguments): (Vec<&str>, Vec<Expr>) = pairs.into_iter().unzip();
    let format = Expr::token("format", qualified(Const, Char).pointer());
    let say = Declaration::from(Type::Void).variadic_function(&format).named(&g.name("say"));
    let body = (
        list.declared(),
        list.start(&format),
        call("vprintf", Int, (&format, &list.lvalue)),
        list.end(),
    );
    global(g, say.prefixed("static").body(body));
    let callee = g.pick(&[say.expr(), say.named("printf").expr()]);
    g.emit(callee.call((string(&format!("text {}\\n", formats.join(" "))), arguments)));
}
