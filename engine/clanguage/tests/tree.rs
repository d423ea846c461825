//! The types that the tree gives its expressions, and the text that it prints.

use diffboard_clanguage::tree::*;
use diffboard_ctypes::Scalar::*;
use diffboard_ctypes::Type;

#[test]
fn an_expression_has_the_type_that_c_gives_it() {
    let [c, d] = &names(Char, ["c", "d"]);
    let row = Declaration::from(Short).array(3).named("row");
    let s = structure("S", (c, &row)).pointer().named("s").expr();
    let types = [
        (c + d, "int"),
        (c << Expr::constant(LongLong, 1), "int"),
        (c.update("*", 1.5), "char"),
        (c.select(d, 1.5), "double"),
        (s.arrow("row"), "short [3]"),
        (int(1) + s.arrow("row"), "short *"),
        (int(0).then(s.arrow("row")), "short *"),
        (int(1).at(s.target().member("row")), "short"),
        (&s - &s, "long"),
        (c.select(0, &s), "struct S *"),
        (function("f", row.pointer(), c).expr().address().call(1), "short (*)[3]"),
    ];
    for (expr, ty) in types {
        assert_eq!(expr.ty.to_string(), ty, "{expr}");
    }
}

#[test]
fn an_expression_has_the_parentheses_and_spaces_that_it_needs() {
    let [a, b] = &names(Int, ["a", "b"]);
    let texts = [
        (a - (a - b) * b, "a - (a - b) * b"),
        (-a.prefix("--"), "- --a"),
        (a.then(b).cast(Long), "(long)(a, b)"),
        (call("f", Int, (a.then(b), a.set(b))), "f((a, b), a = b)"),
        (a.cast(Long).bare_size(), "sizeof((long)a)"),
        (a.prefix("__extension__").bare_size() + 1, "sizeof __extension__ a + 1"),
        (a.select(1, 2).select(a.set(1), b.set(2)), "(a ? 1 : 2) ? a = 1 : (b = 2)"),
    ];
    for (expr, text) in texts {
        assert_eq!(expr.to_string(), text);
    }
}

#[test]
fn a_declaration_is_printed_as_it_is_spelled() {
    let (int, n) = (Declaration::from(Int), Expr::token("n", Int));
    let table = Declaration::from(Type::from(Int).array(2)).pointer().array(&n + 1).named("table");
    let enclosed = int.function(()).pointer().derived(Step::Parentheses).named("f");
    let colours = enumeration("E", (Declaration::bare("red").is(1), Declaration::bare("green")));
    let texts = [
        (table.prefixed("static"), "static int (*table[n + 1])[2]"),
        (together((n.is(1), enclosed)).specified("const"), "int const n = 1, (*(f))(void)"),
        (n.is(0).suffixed(gnu(attribute("aligned", 8))), "int n __attribute__((aligned(8))) = 0"),
        (structure("", n.declared().bits(3)).named("s"), "struct { int n : 3; } s"),
        (
            colours.open_array().is(braces(designated("[1]", 0))),
            "enum E { red = 1, green } [] = {[1] = 0}",
        ),
    ];
    for (declaration, text) in texts {
        assert_eq!(declaration.to_string(), text);
    }
}

#[test]
fn a_body_gets_braces_unless_it_is_simple_or_meant_to_have_none() {
    let inner = if_then(2, Stmt::Break);
    assert_eq!(if_then(1, &inner).to_string(), "if (1) {\n    if (2) break;\n}");
    assert_eq!(
        switch(1, unbraced((case(1), inner))).to_string(),
        "switch (1) case 1: if (2) break;"
    );
    assert_eq!(block(label("end")).to_string(), "{\n    end:;\n}");
    assert_eq!(block(unbraced(label("end"))).to_string(), "{\n    end:\n}");
}
