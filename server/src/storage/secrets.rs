//! The secrets that a service's servers share. Only PostgreSQL has them.

use super::{Result, Storage, query};

impl Storage {
    pub(crate) async fn secret(&self, name: &str) -> Result<Option<String>> {
        let select = query("SELECT text FROM secrets WHERE name = $1").bind(name);
        let rows = self.read(select).await?;
        Ok(rows.first().map(|row| row.try_get(0)).transpose()?)
    }

    /// Says whether it was still `old`, and so is `new` now.
    pub(crate) async fn swap_secret(
        &self,
        name: &str,
        old: Option<String>,
        new: &str,
    ) -> Result<bool> {
        let swap = query(
            "INSERT INTO secrets (name, text) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET text = excluded.text WHERE secrets.text = $3",
        );
        Ok(self
            .write(vec![swap.bind(name).bind(new).bind(old)])
            .await?
            > 0)
    }
}
