//! The tree as C text.

mod declarations;

use super::{Assembly, Expr, Kind, Operand, Stmt, Unit};
use declarations::spaced;
use std::fmt::{self, Display, Formatter};

/// How tightly an operator binds: a higher number binds more tightly.
type Precedence = u8;
const COMMA: Precedence = 0;
const ASSIGNMENT: Precedence = 1;
const CONDITIONAL: Precedence = 2;
const CAST: Precedence = 13;
const UNARY: Precedence = 14;
const POSTFIX: Precedence = 15;

fn precedence(operator: &str) -> Precedence {
    match operator {
        "," => COMMA,
        "||" => 3,
        "&&" => 4,
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "==" | "!=" => 8,
        "<" | "<=" | ">" | ">=" => 9,
        "<<" | ">>" => 10,
        "+" | "-" => 11,
        "*" | "/" | "%" => 12,
        _ => ASSIGNMENT,
    }
}

impl Expr {
    /// The text, fit to be the operand of any prefix or binary operator.
    pub fn operand(&self) -> String {
        self.binding(UNARY)
    }

    /// The text, fit to be an argument or an initialiser.
    pub fn argument(&self) -> String {
        self.binding(ASSIGNMENT)
    }

    fn constant_expression(&self) -> String {
        self.binding(CONDITIONAL)
    }

    /// The text, in parentheses unless it binds at least this tightly.
    fn binding(&self, least: Precedence) -> String {
        let own = match &*self.kind {
            Kind::Binary(_, operator, _) => precedence(operator),
            Kind::Conditional(..) => CONDITIONAL,
            Kind::Cast(..) => CAST,
            Kind::Prefix(..) => UNARY,
            _ => POSTFIX,
        };
        if own < least { format!("({self})") } else { self.to_string() }
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match &*self.kind {
            Kind::Token(text) | Kind::Written(text) => out.write_str(text),
            Kind::Prefix(word, operand) if word.contains(char::is_alphabetic) => {
                let operand = operand.operand();
                write!(out, "{word}{}{operand}", if operand.starts_with('(') { "" } else { " " })
            }
            Kind::Prefix(operator, operand) => {
                let operand = operand.binding(CAST);
                // `- -1` must not become `--1`.
                let joins = operator.ends_with(['+', '-']) && operand.starts_with(['+', '-']);
                write!(out, "{operator}{}{operand}", if joins { " " } else { "" })
            }
            Kind::Postfix(operand, operator) => {
                write!(out, "{}{operator}", operand.binding(POSTFIX))
            }
            Kind::Binary(left, operator, right) => match precedence(operator) {
                COMMA => write!(out, "{left}, {}", right.argument()),
                ASSIGNMENT => write!(out, "{} {operator} {}", left.operand(), right.argument()),
                own => write!(out, "{} {operator} {}", left.binding(own), right.binding(own + 1)),
            },
            Kind::Conditional(condition, then, otherwise) => {
                let then = then.as_ref().map(|it| format!(" {it} ")).unwrap_or_default();
                let condition = condition.binding(CONDITIONAL + 1);
                write!(out, "{condition} ?{then}: {}", otherwise.binding(CONDITIONAL))
            }
            Kind::Cast(ty, operand) => write!(out, "({ty}){}", operand.binding(CAST)),
            Kind::Call(callee, arguments) => {
                let arguments = separated(arguments.iter().map(Expr::argument), ", ");
                write!(out, "{}({arguments})", callee.binding(POSTFIX))
            }
            Kind::Index(array, index) => write!(out, "{}[{index}]", array.binding(POSTFIX)),
            Kind::Member(record, operator, name) => {
                write!(out, "{}{operator}{name}", record.binding(POSTFIX))
            }
            Kind::TypeName(ty) => ty.fmt(out),
            Kind::CompoundLiteral(ty, list) => write!(out, "({ty}){list}"),
            Kind::Generic(selector, choices) => {
                write!(out, "_Generic({}", selector.argument())?;
                for (ty, value) in choices {
                    let ty = ty.as_ref().map_or("default".into(), ToString::to_string);
                    write!(out, ", {ty}: {}", value.argument())?;
                }
                out.write_str(")")
            }
            Kind::Statements(body) => write!(out, "({})", braced(body)),
            Kind::Parenthesised(inner) => write!(out, "({inner})"),
        }
    }
}

/// One or more lines, without the last line's end.
impl Display for Stmt {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Expression(expression) => write!(out, "{expression};"),
            Self::Declaration(declaration) => write!(out, "{declaration};"),
            Self::Definition(ty) => {
                out.write_str(&ty.definition().unwrap_or_else(|| format!("{ty};")))
            }
            Self::Function { head, parameters, body } => {
                let parameters = spaced(parameters.iter().map(|it| format!("{it};")));
                out.write_str(&spaced([head.to_string(), parameters, braced(body)]))
            }
            Self::StaticAssert(condition, message) => {
                let message = message.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
                write!(out, "_Static_assert({}{message});", condition.constant_expression())
            }
            Self::Assembly(assembly) => assembly.fmt(out),
            Self::Block(body) => out.write_str(&braced(body)),
            Self::If(condition, then, otherwise) => match &otherwise[..] {
                [] => write!(out, "if ({condition}) {}", controlled(then)),
                _ => {
                    let then = controlled(then);
                    let gap = if then.ends_with('}') { ' ' } else { '\n' };
                    let otherwise = match &otherwise[..] {
                        [chained @ Self::If(..)] => chained.to_string(),
                        _ => controlled(otherwise),
                    };
                    write!(out, "if ({condition}) {then}{gap}else {otherwise}")
                }
            },
            Self::While(condition, body) => write!(out, "while ({condition}) {}", controlled(body)),
            Self::DoWhile(body, condition) => {
                write!(out, "do {} while ({condition});", controlled(body))
            }
            Self::For { start, condition, step, body } => {
                let [condition, step] = [condition, step]
                    .map(|part| part.as_ref().map(|it| format!(" {it}")).unwrap_or_default());
                write!(out, "for ({start}{condition};{step}) {}", controlled(body))
            }
            Self::Switch(selector, body) => write!(out, "switch ({selector}) {}", controlled(body)),
            Self::Label(name) => write!(out, "{name}:"),
            Self::Case(value, None) => write!(out, "case {}:", value.constant_expression()),
            Self::Case(first, Some(last)) => {
                write!(
                    out,
                    "case {} ... {}:",
                    first.constant_expression(),
                    last.constant_expression()
                )
            }
            Self::Default => out.write_str("default:"),
            Self::Goto(label) => write!(out, "goto {label};"),
            Self::ComputedGoto(target) => write!(out, "goto *{};", target.operand()),
            Self::Break => out.write_str("break;"),
            Self::Continue => out.write_str("continue;"),
            Self::Return(None) => out.write_str("return;"),
            Self::Return(Some(value)) => write!(out, "return {value};"),
            Self::Empty => out.write_str(";"),
            Self::Unbraced(items) => out.write_str(&spaced(items)),
            Self::Attributed(attributes, inner) => write!(out, "{attributes} {inner}"),
            Self::Directive(text) | Self::Written(text) => out.write_str(text),
        }
    }
}

impl Display for Assembly {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let operand = |Operand { name, constraint, value }: &Operand| {
            let name = name.map(|it| format!("[{it}] ")).unwrap_or_default();
            format!("{name}\"{constraint}\"({value})")
        };
        let sections = [
            separated(self.outputs.iter().map(operand), ", "),
            separated(self.inputs.iter().map(operand), ", "),
            separated(self.clobbers.iter().map(|it| format!("\"{it}\"")), ", "),
            self.labels.join(", "),
        ];
        let count = sections.iter().rposition(|it| !it.is_empty()).map_or(0, |last| last + 1);
        write!(out, "{}(\"{}\"", self.keywords, self.template)?;
        sections[..count].iter().try_for_each(|it| write!(out, " {}", spaced([":", it])))?;
        out.write_str(");")
    }
}

impl Display for Unit {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&lines(&self.items))
    }
}

/// Each item on lines of its own. A label shares its statement's line, or gets an empty one.
pub fn lines(items: &[Stmt]) -> String {
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        text += &item.to_string();
        text += match items.get(index + 1) {
            _ if !item.is_label() => "\n",
            Some(next) if !next.declares() => " ",
            _ => ";\n",
        };
    }
    text
}

fn separated(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|it| it.to_string())).join(separator)
}

fn braced(body: &[Stmt]) -> String {
    let (mut text, mut is_continued) = (String::from("{\n"), false);
    for line in lines(body).split_inclusive('\n') {
        if !is_continued && !line.starts_with('#') {
            text += "    ";
        }
        text += line;
        is_continued = line.ends_with("\\\n");
    }
    if body.is_empty() { "{}".into() } else { text + "}" }
}

/// The body of an `if`, a loop or a `switch`. One that is a simple statement needs no braces.
fn controlled(body: &[Stmt]) -> String {
    use Stmt::*;
    match body {
        [only @ (Expression(_) | Goto(_) | ComputedGoto(_) | Break | Continue | Return(_))]
        | [only @ (Empty | Block(_) | Unbraced(_))] => only.to_string(),
        _ => braced(body),
    }
}
