//! Rewrites the module so that it compresses better. No function's instructions change.

use crate::likeness;
use anyhow::{Result, ensure};
use std::convert::Infallible;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, ImportSection, Module};
use wasmparser::{
    CodeSectionReader, FunctionSectionReader, ImportSectionReader, Parser, Payload, TypeRef,
};

/// How wasm-bindgen's imports start. Each ends in a hash, which both files hold and none can pack.
const HASHED: &str = "__wbg_";

/// Puts like functions side by side, and numbers the imports in the module and in its script.
pub(crate) fn shrink(module: &[u8], script: &str) -> Result<(Vec<u8>, String)> {
    let (mut script, mut imported, mut bodies) = (script.to_owned(), 0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(section) => {
                for (index, import) in section.into_imports().enumerate() {
                    let import = import?;
                    imported += usize::from(matches!(import.ty, TypeRef::Func(_)));
                    if let Some(short) = short_name(index, import.name) {
                        let key = format!(" {}:", import.name);
                        let count = script.matches(&key).count();
                        ensure!(count == 1, "the script has{key} {count} times, not once");
                        script = script.replace(&key, &format!(" {short}:"));
                    }
                }
            }
            Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
            _ => {}
        }
    }
    let order = likeness::order(&bodies);
    let mut indices = Vec::from_iter(0..(imported + order.len()) as u32);
    for (new, old) in order.iter().enumerate() {
        indices[imported + old] = (imported + new) as u32;
    }
    let mut shrunk = Module::new();
    Rewriter { order, indices }.parse_core_module(&mut shrunk, Parser::new(0), module)?;
    let shrunk = shrunk.finish();
    wasmparser::validate(&shrunk)?;
    Ok((shrunk, script))
}

fn short_name(index: usize, name: &str) -> Option<String> {
    name.starts_with(HASHED).then(|| format!("i{index}"))
}

struct Rewriter {
    /// The old place of each body, in the new order.
    order: Vec<usize>,
    /// Each function's new index, by its old one. Imports come first, and stay.
    indices: Vec<u32>,
}

impl Reencode for Rewriter {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_import_section(
        &mut self,
        imports: &mut ImportSection,
        section: ImportSectionReader<'_>,
    ) -> Result<(), Error> {
        for (index, import) in section.into_imports().enumerate() {
            let import = import?;
            let short = short_name(index, import.name);
            let name = short.as_deref().unwrap_or(import.name);
            imports.import(import.module, name, self.entity_type(import.ty)?);
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        let types = Result::<Vec<_>, _>::from_iter(section)?;
        for &old in &self.order {
            functions.function(types[old]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        let bodies = Result::<Vec<_>, _>::from_iter(section)?;
        for old in self.order.clone() {
            self.parse_function_body(code, bodies[old].clone())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use wasm_encoder::{EntityType, ExportKind, ExportSection, Function, TypeSection};

    /// Functions that each drop a run of numbers and call another, and an export of one.
    fn module(import: &str, functions: [(i32, u32); 3], export: u32) -> Vec<u8> {
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        types.ty().function([], []);
        imports.import("script", import, EntityType::Function(0));
        let (mut declared, mut code) = (FunctionSection::new(), CodeSection::new());
        for (first, callee) in functions {
            let mut body = Function::new([]);
            for number in first..first + 99 {
                body.instructions().i32_const(number).drop();
            }
            body.instructions().call(callee).end();
            declared.function(0);
            code.function(&body);
        }
        let mut exports = ExportSection::new();
        exports.export("run", ExportKind::Func, export);
        let mut module = Module::new();
        module.section(&types).section(&imports).section(&declared);
        module.section(&exports).section(&code);
        module.finish()
    }

    #[test]
    fn calls_exports_and_the_script_follow_what_has_moved() {
        let before = module("__wbg_log_12ab", [(0, 2), (500, 3), (0, 0)], 3);
        let (after, script) = shrink(&before, "{ __wbg_log_12ab: log }").unwrap();
        assert_eq!(after, module("i0", [(0, 3), (0, 0), (500, 2)], 2));
        assert_eq!(script, "{ i0: log }");
    }

    #[test]
    fn an_import_that_the_script_lacks_is_refused() {
        assert!(shrink(&module("__wbg_log_12ab", [(0, 0); 3], 1), "{}").is_err());
    }
}
