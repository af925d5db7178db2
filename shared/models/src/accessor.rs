//! Reads accessors of any layout as floats: interleaved, quantised and sparse.

use crate::document::Document;
use crate::{MAX_TRIANGLES, MAX_VERTICES, Result};
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, buffer};
use std::rc::Rc;

/// Every index that the limits allow is exact as a float.
fn component(kind: ComponentType, normalised: bool, bytes: &[u8]) -> Option<f32> {
    let (value, full): (f32, f32) = match kind {
        ComponentType::I8 => (i8::from_le_bytes(*bytes.first_chunk()?).into(), 127.0),
        ComponentType::U8 => (u8::from_le_bytes(*bytes.first_chunk()?).into(), 255.0),
        ComponentType::I16 => (i16::from_le_bytes(*bytes.first_chunk()?).into(), 32767.0),
        ComponentType::U16 => (u16::from_le_bytes(*bytes.first_chunk()?).into(), 65535.0),
        ComponentType::U32 => (u32::from_le_bytes(*bytes.first_chunk()?) as f32, 1.0),
        ComponentType::F32 => {
            return Some(f32::from_le_bytes(*bytes.first_chunk()?)).filter(|it| it.is_finite());
        }
    };
    Some(if normalised {
        (value / full).max(-1.0)
    } else {
        value
    })
}

/// How a run of elements lies in a view.
#[derive(Clone, Copy)]
struct Run {
    view: Index<buffer::View>,
    offset: u64,
    count: usize,
    kind: ComponentType,
    normalised: bool,
    width: usize,
}

impl Document<'_> {
    /// The first `N` components of each element. Those that it lacks are 1.
    pub(crate) fn elements<const N: usize>(
        &self,
        index: Index<Accessor>,
    ) -> Result<Rc<Vec<[f32; N]>>> {
        let key = [index.value(), N];
        let known = self.read.borrow().get(&key).cloned();
        let known = known.and_then(|it| it.downcast().ok());
        let elements = known.map_or_else(|| self.decode(index).map(Rc::new), Ok)?;
        self.read
            .borrow_mut()
            .insert(key, Rc::clone(&elements) as _);
        Ok(elements)
    }

    fn decode<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f32; N]>> {
        let accessor = self.get(index)?;
        let damaged = || format!("its accessor {index} is damaged");
        let (Valid(kind), Valid(shape)) = (accessor.component_type, accessor.type_) else {
            return Err(damaged());
        };
        if accessor.count.0 > MAX_VERTICES as u64 {
            return Err(format!(
                "it is too large: a mesh has over {MAX_TRIANGLES} triangles or {MAX_VERTICES} vertices"
            ));
        }
        let count = accessor.count.0 as usize;
        self.spend(count * N * 4)?;
        let run = |view: Index<buffer::View>, offset: u64, count: usize| Run {
            view,
            offset,
            count,
            kind: kind.0,
            normalised: accessor.normalized,
            width: shape.multiplicity(),
        };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.run(run(view, accessor.byte_offset.map_or(0, |it| it.0), count))?,
            None => vec![[0.0; N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(kind) = sparse.indices.component_type else {
                return Err(damaged());
            };
            let count = sparse.count.0.min(count as u64) as usize;
            let places: Vec<[f32; 1]> = self.run(Run {
                kind: kind.0,
                normalised: false,
                width: 1,
                ..run(
                    sparse.indices.buffer_view,
                    sparse.indices.byte_offset.0,
                    count,
                )
            })?;
            let values = self.run(run(
                sparse.values.buffer_view,
                sparse.values.byte_offset.0,
                count,
            ))?;
            for ([place], value) in places.into_iter().zip(values) {
                *elements.get_mut(place as usize).ok_or_else(damaged)? = value;
            }
        }
        Ok(elements)
    }

    fn run<const N: usize>(&self, run: Run) -> Result<Vec<[f32; N]>> {
        let (bytes, stride) = self.view(run.view)?;
        let size = run.kind.size();
        let stride = stride
            .filter(|stride| *stride > 0)
            .unwrap_or(size * run.width);
        let element = |index: usize| {
            let bytes = bytes
                .get(run.offset.try_into().ok()?..)?
                .get(index.checked_mul(stride)?..)?;
            let mut element = [1.0; N];
            for (at, value) in element.iter_mut().enumerate().take(run.width) {
                *value = component(run.kind, run.normalised, bytes.get(at * size..)?)?;
            }
            Some(element)
        };
        let elements: Option<_> = (0..run.count).map(element).collect();
        elements.ok_or_else(|| {
            format!(
                "its buffer view {} is cut short, or holds what is no number",
                run.view
            )
        })
    }
}
