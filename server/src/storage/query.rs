//! A statement with its values, and a row of its answer, for either database.

use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{ColumnIndex, Database, Decode, Encode, Postgres, Row as _, Sqlite, Type};

/// PostgreSQL wants to know the type even of a null.
pub(super) enum Value {
    Flag(bool),
    Number(Option<i64>),
    Text(Option<String>),
    Bytes(Vec<u8>),
}

macro_rules! values {
    ($($type:ty => $make:expr),* $(,)?) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value)
            }
        }
    )*};
}

values! {
    bool => Self::Flag,
    i64 => |number| Self::Number(Some(number)),
    Option<i64> => Self::Number,
    &str => |text: &str| Self::Text(Some(text.to_owned())),
    String => |text| Self::Text(Some(text)),
    Option<String> => Self::Text,
    Vec<u8> => Self::Bytes,
}

/// It can be run more than once.
pub(super) struct Query {
    sql: &'static str,
    values: Vec<Value>,
}

pub(super) fn query(sql: &'static str) -> Query {
    let values = Vec::new();
    Query { sql, values }
}

type Statement<D> = sqlx::query::Query<'static, D, <D as Database>::Arguments>;

impl Value {
    pub(super) fn bind_to<D: Database>(&self, statement: Statement<D>) -> Statement<D>
    where
        for<'a> bool: Encode<'a, D> + Type<D>,
        for<'a> Option<i64>: Encode<'a, D> + Type<D>,
        for<'a> Option<String>: Encode<'a, D> + Type<D>,
        for<'a> Vec<u8>: Encode<'a, D> + Type<D>,
    {
        match self {
            Self::Flag(flag) => statement.bind(flag),
            Self::Number(number) => statement.bind(number),
            Self::Text(text) => statement.bind(text),
            Self::Bytes(bytes) => statement.bind(bytes),
        }
    }
}

impl Query {
    pub(super) fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    pub(super) fn for_sqlite(&self) -> Statement<Sqlite> {
        (self.values.iter()).fold(sqlx::query(self.sql), |all, value| value.bind_to(all))
    }

    pub(super) fn for_postgres(&self) -> Statement<Postgres> {
        (self.values.iter()).fold(sqlx::query(self.sql), |all, value| value.bind_to(all))
    }
}

pub(super) enum Row {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl Row {
    pub(super) fn try_get<'a, T, I>(&'a self, column: I) -> sqlx::Result<T>
    where
        T: Decode<'a, Sqlite> + Type<Sqlite> + Decode<'a, Postgres> + Type<Postgres>,
        I: ColumnIndex<SqliteRow> + ColumnIndex<PgRow>,
    {
        match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::Postgres(row) => row.try_get(column),
        }
    }
}
