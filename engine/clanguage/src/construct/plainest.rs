//! The plainest use of each construct that a compiler may lack.

use super::Construct::{self, *};

impl Construct {
    /// A program that any compiler with this construct builds. There is none for a construct that
    /// no compiler does without.
    pub fn plainest_use(self) -> Option<String> {
        let code = match (self.as_declaration(), self.as_statement()) {
            (Some(declaration), _) => format!("{declaration}\nint main(void) {{ return 0; }}"),
            (_, Some(statement)) => {
                format!("int main(void) {{\n    int x = 1;\n    {statement}\n    return 0;\n}}")
            }
            (None, None) => return None,
        };
        Some(code + "\n")
    }

    /// What [`Self::plainest_use`] is about, on one line.
    pub fn plainest_code(self) -> Option<String> {
        let code = self.as_declaration().or(self.as_statement())?;
        Some(code.trim().replace('\n', " ↵ "))
    }

    /// Whether every edition since C99 demands it, though a young compiler may do without.
    pub fn is_required(self) -> bool {
        self.as_required().is_some()
    }

    fn as_required(self) -> Option<&'static str> {
        Some(match self {
            Digraph => "int x<:1:>;",
            FlexibleArray => "struct s { int n; int m[]; };",
            ForDeclaration => "void f(void) { for (int i = 0; i; ) {} }",
            FunctionName => "int f(void) { return __func__[0]; }",
            HexadecimalFloat => "double x = 0x1p1;",
            Inline => "static inline void f(void) {}",
            PragmaOperator => "_Pragma(\"STDC FP_CONTRACT OFF\")",
            QualifiedArrayParameter => "void f(int p[const static 1]) {}",
            UniversalCharacter => "char x[] = \"\\u00e9\";",
            VariadicMacro => "#define F(...) __VA_ARGS__\nF(int x;)",
            WideLiteral => "int x = L'a';",
            LongDouble => "long double f(long double x) { return x + 1; }",
            CompoundLiteral => "int f(void) { return (int){1}; }",
            BitField => "struct s { int m : 4; };",
            Bool => "_Bool x;",
            Volatile => "volatile int x;\nvoid f(void) { x = 1; }",
            Floating => "double f(double x) { return x + 1; }",
            Designator => "struct { int m; } x = {.m = 1};",
            LongLong => "long long x = 1LL;",
            _ => return None,
        })
    }

    fn as_declaration(self) -> Option<&'static str> {
        Some(match self {
            BitInt => "unsigned _BitInt(7) x;",
            FixedEnum => "enum e : short { a };",
            DigitSeparator => "int x = 1'000;",
            StandardAttribute => "[[gnu::unused]] int x;",
            BareStaticAssert => "_Static_assert(1);",
            Elifdef => "#if 0\n#elifdef __FILE__\nint x;\n#endif\nint *p = &x;",
            VaOpt => "#define F(...) __VA_OPT__(int x;)\nF(1)\nint *p = &x;",
            OmittedVariadic => "#define F(x, ...) x\nint x = F(1);",
            UnnamedParameter => "void f(int) {}",
            EmptyInitialiser => "struct { int m; } x = {};",
            BinaryLiteral => "int x = 0b1;",
            WideEnum => "enum { x = 0x100000000 };",
            WarningDirective => "#warning \"text\"",
            FileScopeAssembly => "__asm__(\"nop\");",
            Int128 => "__int128 x;",
            Vector => "int __attribute__((vector_size(16))) x = {1, 2, 3, 4};",
            ComplexExtension => "double f(double _Complex z) { return __real__ z; }",
            TransparentUnion => {
                "union u { int *p; } __attribute__((transparent_union));\n\
                 void f(union u x) {}\nvoid g(int *p) { f(p); }"
            }
            ModeAttribute => "typedef int t __attribute__((mode(HI)));",
            AliasAttribute => {
                "void f(void) {}\nvoid g(void) __attribute__((alias(\"f\")));\nvoid h(void) { g(); }"
            }
            WeakAttribute => "extern int x __attribute__((weak));\nint *f(void) { return &x; }",
            ConstructorAttribute => "__attribute__((constructor)) void f(void) {}",
            SectionAttribute => "int x __attribute__((section(\"other\"))) = 1;",
            GnuInline => "extern inline __attribute__((gnu_inline)) void f(void) {}",
            SymbolAttribute => "int x __asm__(\"y\");",
            Cleanup => "void f(int *p) {}\nvoid g(void) { int x __attribute__((cleanup(f))); }",
            PackedEnum => "enum __attribute__((packed)) e { a };",
            AlignedTypedef => "typedef int t __attribute__((aligned(8)));",
            Aligned => "int x __attribute__((aligned(8)));",
            Packed | LayoutAttribute => "struct __attribute__((packed)) s { int m; };",
            Attribute => "int x __attribute__((unused));",
            PragmaPack => "#pragma pack(1)",
            PushMacro => "#pragma push_macro(\"M\")",
            LibraryHeader => "#include <alloca.h>",
            Builtin => "__builtin_va_list x;",
            ColonDesignator => "struct { int m; } x = {m: 1};",
            RangeDesignator => "int x[2] = {[0 ... 1] = 1};",
            FlexibleArrayInitialiser => "struct { int n, m[]; } x = {1, {2}};",
            UnionCast => "union u { int m; };\nvoid f(int n) { union u x = (union u)n; }",
            ZeroSize => "struct s { int n, m[0]; struct {} e; };",
            ForwardEnum => "enum e *p;",
            VoidArithmetic => "void *f(void *p) { return p + 1; }",
            ImplicitInt => "static x;",
            ExtensionKeyword => "int x = __extension__ 1;",
            GnuAlignof => "int x = __alignof__(int);",
            GnuThreadLocal => "__thread int x;",
            GnuKeyword => "__const__ int x;",
            Typeof => "__typeof__(1) x;",
            AddressAsInteger => "int x;\nunsigned long n = (unsigned long)&x;",
            FoldedConstant => "const int x = 1;\nint y = x;",
            DeadReference => "void f(void);\nvoid g(void) { if (0) f(); }",
            WideBitField => "struct s { long long m : 40; };",
            NarrowBitField => "struct s { unsigned char m : 4; };",
            DollarSign => "int a$b;",
            EscapeE => "int x = '\\e';",
            LineMarker => "# 1 \"file.c\"",
            NamedVariadic => "#define F(rest...) rest\nF(int x;)",
            CommaElision => "#define F(x, ...) x, ## __VA_ARGS__\nint F(a, b);",
            DirectiveInArguments => "#define F(x) x\nF(\n#if 1\nint x;\n#endif\n)",
            LoneQuote => "#if 0\n'\n#endif",
            Counter => "int x = __COUNTER__;",
            HasInclude => "#if __has_include(<stddef.h>)\n#endif",
            HasFeature => "#if __has_attribute(packed)\n#endif",
            TargetMacro => "int x = __SIZEOF_POINTER__;",
            AtomicFunction => "#include <stdatomic.h>",
            Atomic => "_Atomic int x;",
            AtomicAggregate => "_Atomic double x;\nvoid f(void) { x = 1; }",
            ThreadLocal => "_Thread_local int x;\nint f(void) { return x; }",
            Alignas => "_Alignas(8) int x;",
            Alignof => "int x = _Alignof(int);",
            NoreturnHeader => "#include <stdnoreturn.h>",
            Noreturn => "_Noreturn void f(void);",
            StaticAssert => "_Static_assert(1, \"\");",
            UnicodeLiteral => "int x = sizeof u\"a\";",
            RepeatedTypedef => "typedef int t;\ntypedef int t;",
            AnonymousMember => "struct { struct { int m; }; } x;\nint f(void) { return x.m; }",
            Generic | GenericSelection | PointerConditional => "int x = _Generic(1, int: 1);",
            MultiCharacter => "int x = 'ab';",
            Utf8Identifier => "int é;",
            Complex => "double _Complex x;",
            LongJump => {
                "#include <setjmp.h>\njmp_buf b;\nvoid f(void) { if (!setjmp(b)) longjmp(b, 1); }"
            }
            Library => {
                "#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n\
                 int f(void) { return fputs(\"\", stdout) + div(errno, 1).rem; }"
            }
            OldStyleDefinition => "int f(n) int n; { return n; }",
            Unprototyped => "int f();\nint f(int n) { return n; }",
            _ => return self.as_required(),
        })
    }

    /// `x` is an `int`.
    fn as_statement(self) -> Option<&'static str> {
        Some(match self {
            LabelledDeclaration => "a: int y;",
            TrailingLabel => "{ a: }",
            AssemblyGoto => "__asm__ goto(\"\" : : : : a); a: ;",
            FlagOperand => "__asm__(\"stc\" : \"=@ccc\"(x));",
            FloatingOperand => "double y = 1; __asm__(\"\" : \"+x\"(y));",
            RegisterVariable => "register int y __asm__(\"rbx\") = 1;",
            OperandModifier => "__asm__(\"incb %b0\" : \"+q\"(x));",
            NamedOperand => "__asm__(\"\" : [x] \"+r\"(x));",
            MatchingOperand => "__asm__(\"\" : \"=r\"(x) : \"0\"(x));",
            InlineAssembly => "__asm__(\"incl %0\" : \"+r\"(x));",
            SyncBuiltin => "__sync_fetch_and_add(&x, 1);",
            AtomicBuiltin => "__atomic_fetch_add(&x, 1, 5);",
            OverflowBuiltin => "__builtin_add_overflow(x, 1, &x);",
            BitBuiltin => "x = __builtin_popcount(x);",
            FloatingBuiltin => "x = __builtin_inf() > x;",
            StringBuiltin => "x = __builtin_strlen(\"a\");",
            ChooseExpr => "x = __builtin_choose_expr(1, 2, 3);",
            TypesCompatible => "x = __builtin_types_compatible_p(int, int);",
            ConstantTest => "x = __builtin_constant_p(1);",
            Expect => "x = __builtin_expect(x, 1);",
            Unreachable => "if (!x) __builtin_unreachable();",
            Alloca => "__builtin_alloca(x);",
            AutoType => "__auto_type y = x;",
            LocalLabel => "{ __label__ a; a: ; }",
            LabelDifference => "a: b: x = &&a - &&b;",
            ComputedGoto => "goto *&&a; a: ;",
            CaseRange => "switch (x) { case 1 ... 2: ; }",
            OneVoidOperand => "x ? (void)0 : 1;",
            OmittedOperand => "x = x ?: 2;",
            StatementExpression => "x = ({ 2; });",
            Vla => "char y[x];",
            _ => return None,
        })
    }
}
