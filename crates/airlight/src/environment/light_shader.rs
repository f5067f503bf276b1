use crate::Error;
use naga::back::wgsl::{WriterFlags, write_string};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Scalar, SourceLocation, TypeInner, VectorSize};
use std::sync::Arc;

/// Starts every name of a checked shader. No name of the library's does.
const PREFIX: &str = "authored0x";

/// A WGSL function that tints a [`Light`](crate::Light) in media:
///
/// ```wgsl
/// fn tint(position: vec3f, time: f32) -> vec3f
/// ```
///
/// `position` is in metres from the light. For a spot, x is right, y is up and z is along the beam; otherwise they are
/// the host's axes. `time` is in seconds, and wraps after 4096. The source may hold other functions, constants and
/// structs, but no variables, bindings or entry points. Each new set of shaders is compiled into the passes once.
#[derive(Debug, Clone, PartialEq)]
pub struct LightShader(Arc<str>);

impl LightShader {
    /// The most different shaders that an environment may have.
    pub const MAX: usize = 16;
    /// The longest source, in bytes.
    pub const MAX_BYTES: usize = 65_536;
    const MAX_OPERATORS: usize = 256;

    /// Checks `source`. A mistake is an [`Error::Shader`], with its line.
    pub fn new(source: &str) -> Result<Self, Error> {
        super::range::within("light shader length", source.len(), 0..=Self::MAX_BYTES)?;
        let source = source.trim_start_matches('\u{feff}');
        let source = &source.replace("\r\n", "\n").replace('\r', "\n");
        check_nesting(source)?;
        let mut module = naga::front::wgsl::parse_str(source)
            .map_err(|error| mistake(error.location(source), error.message().to_owned()))?;
        let info = validated(&module, source)?;
        let at = |span: naga::Span| Some(span.location(source));
        let global = module.global_variables.iter().map(|(handle, _)| module.global_variables.get_span(handle));
        let overrides = module.overrides.iter().map(|(handle, _)| module.overrides.get_span(handle));
        if let Some(span) = global.chain(overrides).next() {
            return Err(mistake(at(span), "a light's shader can have no global variable or override".to_owned()));
        }
        if !module.entry_points.is_empty() {
            return Err(mistake(None, "a light's shader can have no entry point".to_owned()));
        }
        let tint = module.functions.iter().find(|(_, function)| function.name.as_deref() == Some("tint"));
        let wanted = "it needs `fn tint(position: vec3f, time: f32) -> vec3f`";
        let Some((handle, tint)) = tint else { return Err(mistake(None, wanted.to_owned())) };
        let (vector, scalar) =
            (TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::F32 }, TypeInner::Scalar(Scalar::F32));
        let types = tint.arguments.iter().map(|argument| argument.ty).chain(tint.result.as_ref().map(|out| out.ty));
        let location = at(module.functions.get_span(handle));
        if tint.result.is_none() || !types.map(|ty| &module.types[ty].inner).eq([&vector, &scalar, &vector]) {
            return Err(mistake(location, wanted.to_owned()));
        }
        if !info[handle]
            .available_stages
            .contains(naga::valid::ShaderStages::COMPUTE | naga::valid::ShaderStages::FRAGMENT)
        {
            return Err(mistake(location, "`tint` uses something that only one shader stage has".to_owned()));
        }
        prefix_names(&mut module);
        let text = write_string(&module, &info, WriterFlags::empty());
        Ok(Self(text.map_err(|error| mistake(None, error.to_string()))?.into()))
    }

    /// Its text with names that no other `slot` has, and the name of its function.
    pub(crate) fn wgsl(&self, slot: usize) -> (String, String) {
        let prefix = format!("authored{slot}x");
        (self.0.replace(PREFIX, &prefix), prefix + "tint")
    }
}

fn mistake(location: Option<SourceLocation>, message: String) -> Error {
    Error::Shader { line: location.map_or(1, |location| location.line_number), message }
}

/// naga recurses for each operator of an expression, and would overflow the stack.
fn check_nesting(source: &str) -> Result<(), Error> {
    let mut operators = 0;
    for (line, text) in (1..).zip(source.lines()) {
        for letter in text.split("//").next().unwrap_or_default().chars() {
            operators =
                if ";{}".contains(letter) { 0 } else { operators + usize::from("-+*/%!~&|^<>[".contains(letter)) };
            if operators > LightShader::MAX_OPERATORS {
                let message = format!("a statement has more than {} operators; split it", LightShader::MAX_OPERATORS);
                return Err(Error::Shader { line, message });
            }
        }
    }
    Ok(())
}

fn validated(module: &Module, source: &str) -> Result<ModuleInfo, Error> {
    let mut validator = Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16_IN_FLOAT32);
    validator.validate(module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        let location = error.spans().map(|(span, _)| span.location(source)).min_by_key(|place| place.length);
        mistake(location, causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    })
}

fn prefix_names(module: &mut Module) {
    let prefixed = |name: &Option<String>| name.as_ref().map(|name| format!("{PREFIX}{name}"));
    module.functions.iter_mut().for_each(|(_, function)| function.name = prefixed(&function.name));
    module.constants.iter_mut().for_each(|(_, constant)| constant.name = prefixed(&constant.name));
    let named: Vec<_> =
        module.types.iter().filter(|(_, ty)| ty.name.is_some()).map(|(handle, ty)| (handle, ty.clone())).collect();
    for (handle, ty) in named {
        module.types.replace(handle, naga::Type { name: prefixed(&ty.name), ..ty });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line_of_mistake(source: &str) -> Option<u32> {
        LightShader::new(source).err().map(|error| match error {
            Error::Shader { line, .. } => line,
            other => panic!("{other}"),
        })
    }

    #[test]
    fn endless_expressions_are_refused_and_lines_count_however_they_end() {
        let shader = |value: &str| format!("fn tint(p: vec3f, t: f32) -> vec3f {{\n\nreturn {value};\n}}");
        assert_eq!(line_of_mistake(&shader(&("p + ".repeat(40) + "p"))), None);
        assert_eq!(line_of_mistake(&shader(&("- ".repeat(20_000) + "p"))), Some(3));
        assert_eq!(line_of_mistake(&shader(&("p+".repeat(20_000) + "p"))), Some(3));
        assert_eq!(line_of_mistake(&shader("q").replace('\n', "\r")), Some(3));
    }
}
