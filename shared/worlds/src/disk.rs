//! What SQLite and the disk beneath it can fail by, for the server's database and a device's worlds.

use std::io::ErrorKind;

/// Why a file was not read or written.
#[derive(Debug, thiserror::Error)]
pub enum DiskFault {
    /// There is no space, or none that this user may take.
    #[error("the disk is full")]
    Full,
    /// The file is no sound database, for this reason.
    #[error("its file is damaged ({0})")]
    Damaged(String),
    /// Anything else, in its own words.
    #[error("{0}")]
    Other(String),
}

impl From<sqlx::Error> for DiskFault {
    fn from(error: sqlx::Error) -> Self {
        const CORRUPT: i32 = 11;
        const FULL: i32 = 13;
        const NOT_A_DATABASE: i32 = 26;
        let Some(error) = error.as_database_error() else {
            return Self::Other(error.to_string());
        };
        let code = error.code().and_then(|code| code.parse::<i32>().ok());
        match code.unwrap_or_default() & 0xff {
            FULL => Self::Full,
            CORRUPT | NOT_A_DATABASE => Self::Damaged(error.message().to_owned()),
            _ => Self::Other(error.message().to_owned()),
        }
    }
}

impl From<std::io::Error> for DiskFault {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Self::Full,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<DiskFault> for String {
    fn from(failure: DiskFault) -> Self {
        failure.to_string()
    }
}
