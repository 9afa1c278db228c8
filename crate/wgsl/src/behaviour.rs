//! The specification's *behaviour analysis*: the ways in which control can leave a statement, judged
//! by its form alone. A condition counts as able to go either way, even if it is constant.

use shaderscope_tree::{Loop, Statement, StatementKind};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Behaviour {
    /// Control can reach the next statement.
    pub goes_on: bool,
    pub returns: bool,
    pub breaks: bool,
    pub continues: bool,
}

const NONE: Behaviour = Behaviour {
    goes_on: false,
    returns: false,
    breaks: false,
    continues: false,
};
pub const GOES_ON: Behaviour = Behaviour {
    goes_on: true,
    ..NONE
};

impl Behaviour {
    fn or(self, other: Self) -> Self {
        Self {
            goes_on: self.goes_on || other.goes_on,
            returns: self.returns || other.returns,
            breaks: self.breaks || other.breaks,
            continues: self.continues || other.continues,
        }
    }

    /// Whether a loop with this body can reach the end of a turn.
    pub fn ends_turn(self) -> bool {
        self.goes_on || self.continues
    }

    /// Whether control can never leave.
    pub fn is_endless(self) -> bool {
        self == NONE
    }
}

/// What follows a statement that cannot go on does not count.
pub fn of_all(statements: &[Statement]) -> Behaviour {
    let mut so_far = GOES_ON;
    for statement in statements {
        if so_far.goes_on {
            so_far.goes_on = false;
            so_far = so_far.or(of(statement));
        }
    }
    so_far
}

pub fn of(statement: &Statement) -> Behaviour {
    let mut behaviour = NONE;
    match &statement.kind {
        StatementKind::Return(_) => behaviour.returns = true,
        StatementKind::Break => behaviour.breaks = true,
        StatementKind::Continue => behaviour.continues = true,
        StatementKind::Block(block) => behaviour = of_all(&block.statements),
        StatementKind::If {
            arms, otherwise, ..
        } => {
            behaviour = otherwise
                .as_ref()
                .map_or(GOES_ON, |block| of_all(&block.statements));
            for (_, block) in arms {
                behaviour = behaviour.or(of_all(&block.statements));
            }
        }
        StatementKind::Switch(switch) => {
            for case in &switch.cases {
                behaviour = behaviour.or(of_all(&case.statements));
            }
            behaviour.goes_on |= std::mem::take(&mut behaviour.breaks);
        }
        StatementKind::Loop(looped) => behaviour = of_loop(looped),
        _ => behaviour = GOES_ON,
    }
    behaviour
}

fn of_loop(looped: &Loop) -> Behaviour {
    let mut inside = of_all(&looped.body.statements);
    if let Some(continuing) = &looped.continuing
        && inside.ends_turn()
    {
        inside = inside.or(of_all(&continuing.statements));
    }
    Behaviour {
        goes_on: inside.breaks || looped.condition.is_some(),
        returns: inside.returns,
        ..NONE
    }
}
