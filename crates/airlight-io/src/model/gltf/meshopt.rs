//! EXT_meshopt_compression, after the bitstream in the extension's specification, by Arseny Kapoulkine.

use super::json::Meshopt;

/// What is wrong, to follow "its meshopt data".
type Result<T> = std::result::Result<T, &'static str>;

const CUT_SHORT: &str = "is cut short";
/// At best two bits stand for sixteen bytes.
const BEST_RATIO: usize = 64;

pub(super) fn decode(json: &Meshopt, bytes: &[u8]) -> Result<Vec<u8>> {
    let (count, stride) = (json.count.0, json.byte_stride.0);
    if count.saturating_mul(stride) / BEST_RATIO > bytes.len() {
        return Err(CUT_SHORT);
    }
    let narrowed =
        |indices: Vec<u32>| indices.iter().flat_map(|at| at.to_le_bytes().into_iter().take(stride)).collect();
    let mut decoded: Vec<u8> = match (&*json.mode, stride, bytes) {
        ("ATTRIBUTES", 4..=256, [0xa0, rest @ ..]) if stride % 4 == 0 => attributes(Stream(rest), count, stride)?,
        ("TRIANGLES", 2 | 4, [0xe1, rest @ ..]) if count % 3 == 0 => narrowed(triangles(Stream(rest), count / 3)?),
        ("INDICES", 2 | 4, [0xd1, rest @ ..]) => narrowed(sequence(Stream(rest), count)?),
        _ => return Err("has a mode, stride, count or header that the extension does not define"),
    };
    match (json.filter.as_deref().unwrap_or("NONE"), stride) {
        ("NONE", _) => {}
        ("OCTAHEDRAL", 4) => decoded.as_chunks_mut().0.iter_mut().for_each(|bytes: &mut [u8; 4]| {
            *bytes = octahedral(bytes.map(|byte| byte.cast_signed().into()), 127.0).map(|value| value as u8);
        }),
        ("OCTAHEDRAL", 8) => map_shorts(&mut decoded, |shorts| octahedral(shorts, 32767.0)),
        ("QUATERNION", 8) => map_shorts(&mut decoded, quaternion),
        ("EXPONENTIAL", _) => decoded.as_chunks_mut().0.iter_mut().for_each(|bytes| {
            let word = i32::from_le_bytes(*bytes);
            *bytes = ((word << 8 >> 8) as f32 * 2.0_f32.powi(word >> 24)).to_le_bytes();
        }),
        _ => return Err("has a filter that is unknown, or does not suit its stride"),
    }
    Ok(decoded)
}

struct Stream<'a>(&'a [u8]);

impl<'a> Stream<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or(CUT_SHORT)
    }

    fn take_last(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(self.0.len().checked_sub(count).ok_or(CUT_SHORT)?..).ok_or(CUT_SHORT)
    }

    /// Bytes that are left over show that the count or the data is wrong.
    fn finish<T>(self, decoded: T) -> Result<T> {
        if self.0.is_empty() { Ok(decoded) } else { Err("does not end where its count says") }
    }

    fn byte(&mut self) -> Result<u8> {
        Ok(self.take(1)?[0])
    }

    fn varint(&mut self) -> Result<u32> {
        let mut value = 0;
        for shift in (0..35).step_by(7) {
            let byte = self.byte()?;
            value |= u32::from(byte & 127) << shift;
            if byte < 128 {
                break;
            }
        }
        Ok(value)
    }

    /// Sixteen values of 0, 2, 4 or 8 bits. One with all its bits set stands for a whole byte that follows.
    fn group(&mut self, code: u8) -> Result<[u8; 16]> {
        let bits = [0, 2, 4, 8][usize::from(code)];
        let (packed, mut values) = (self.take(2 * bits)?, [0; 16]);
        for (at, value) in values.iter_mut().enumerate().filter(|_| bits > 0) {
            let full = u8::MAX >> (8 - bits);
            let stored = packed[at * bits / 8] >> (8 - bits - at * bits % 8) & full;
            *value = if stored == full && bits < 8 { self.byte()? } else { stored };
        }
        Ok(values)
    }
}

fn unzigzag(value: u32) -> u32 {
    (value >> 1) ^ (value & 1).wrapping_neg()
}

/// Each byte of an element is a difference from the same byte of the element before.
fn attributes(mut stream: Stream, count: usize, stride: usize) -> Result<Vec<u8>> {
    let tail = stream.take_last(stride.max(32))?;
    let mut last = tail[tail.len() - stride..].to_vec();
    let mut decoded = vec![0; count * stride];
    for block in decoded.chunks_mut(((8192 / stride) & !15).min(256) * stride) {
        for (column, last) in last.iter_mut().enumerate() {
            let codes = stream.take(block.len().div_ceil(64 * stride))?;
            for (index, group) in block.chunks_mut(16 * stride).enumerate() {
                let changes = stream.group(codes[index / 4] >> (index % 4 * 2) & 3)?;
                for (element, change) in group.chunks_mut(stride).zip(changes) {
                    *last = last.wrapping_add(unzigzag(change.into()) as u8);
                    element[column] = *last;
                }
            }
        }
    }
    stream.finish(decoded)
}

/// The last sixteen items, by their age.
#[derive(Default)]
struct Recent<T>([T; 16]);

impl<T: Copy> Recent<T> {
    fn push(&mut self, item: T) {
        self.0.rotate_right(1);
        self.0[0] = item;
    }

    fn get(&self, age: u8) -> T {
        self.0[usize::from(age)]
    }
}

/// A triangle is a recent edge and one vertex, or three vertices. A vertex is the next new one, a recent one, or a
/// step from the last that was spelled out.
fn triangles(mut stream: Stream, count: usize) -> Result<Vec<u32>> {
    let (codes, table) = (stream.take(count)?, stream.take_last(16)?);
    let (mut edges, mut vertices) = (Recent::<[u32; 2]>::default(), Recent::<u32>::default());
    let (mut next, mut last) = (0_u32, 0_u32);
    let mut indices = Vec::with_capacity(3 * count);
    for &code in codes {
        let (age, kind) = (code >> 4, code & 15);
        let [a, b, c] = if age < 15 {
            match kind {
                0 => next += 1,
                13 => last = last.wrapping_sub(1),
                14 => last = last.wrapping_add(1),
                15 => last = last.wrapping_add(unzigzag(stream.varint()?)),
                _ => {}
            }
            let ([a, b], is_recent) = (edges.get(age), (1..13).contains(&kind));
            if !is_recent {
                vertices.push(if kind == 0 { next - 1 } else { last });
            }
            [a, b, vertices.get(if is_recent { kind } else { 0 })]
        } else {
            let pair = if kind < 14 { table[usize::from(kind)] } else { stream.byte()? };
            if kind >= 14 && pair == 0 {
                next = 0;
            }
            let kinds = [if kind == 15 { 15 } else { 0 }, pair >> 4, pair & 15];
            let mut corners = [0; 3];
            for (corner, kind) in corners.iter_mut().zip(kinds) {
                match kind {
                    0 => (*corner, next) = (next, next + 1),
                    15 => {
                        last = last.wrapping_add(unzigzag(stream.varint()?));
                        *corner = last;
                    }
                    _ => *corner = vertices.get(kind - 1),
                }
            }
            corners.iter().zip(kinds).filter(|(_, kind)| matches!(kind, 0 | 15)).for_each(|(&at, _)| vertices.push(at));
            edges.push([corners[1], corners[0]]);
            corners
        };
        edges.push([c, b]);
        edges.push([a, c]);
        indices.extend([a, b, c]);
    }
    stream.finish(indices)
}

/// Each index is a step from one of two earlier ones.
fn sequence(mut stream: Stream, count: usize) -> Result<Vec<u32>> {
    stream.take_last(4)?;
    let mut bases = [0_u32; 2];
    let index = |_| {
        let code = stream.varint()?;
        let base = &mut bases[code as usize & 1];
        *base = base.wrapping_add(unzigzag(code >> 1));
        Ok(*base)
    };
    let indices = (0..count).map(index).collect::<Result<_>>()?;
    stream.finish(indices)
}

fn map_shorts(bytes: &mut [u8], filter: impl Fn([i16; 4]) -> [i16; 4]) {
    for element in bytes.as_chunks_mut::<2>().0.as_chunks_mut::<4>().0 {
        *element = filter(element.map(i16::from_le_bytes)).map(i16::to_le_bytes);
    }
}

fn octahedral([x, y, one, w]: [i16; 4], largest: f32) -> [i16; 4] {
    let [x, y, one] = [x, y, one].map(f32::from);
    let z = one - x.abs() - y.abs();
    let fold = |value: f32| value - z.min(0.0).copysign(value);
    let direction = (glam::Vec3::new(fold(x), fold(y), z).normalize_or_zero() * largest).round();
    [direction.x as i16, direction.y as i16, direction.z as i16, w]
}

/// The largest component is left out. The fourth value says which, and gives the scale of the others.
fn quaternion([x, y, z, code]: [i16; 4]) -> [i16; 4] {
    let [x, y, z] = [x, y, z].map(|value| f32::from(value) * std::f32::consts::FRAC_1_SQRT_2 / f32::from(code | 3));
    let mut components = [(1.0 - x * x - y * y - z * z).max(0.0).sqrt(), x, y, z];
    components.rotate_right((code & 3) as usize);
    components.map(|value| (value * 32767.0).round() as i16)
}
