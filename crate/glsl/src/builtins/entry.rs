//! The entry points that we write, for programs whose own entry function takes arguments.

use crate::profile::Profile;
use crate::{Dialect, ProgramKind};

/// One way to write the user's entry function, and the body of the entry point that calls it.
pub struct EntryForm {
    pub name: &'static str,
    pub result: &'static str,
    /// Each ends with a type and a name.
    pub parameters: &'static [&'static str],
    pub code: &'static str,
}

impl EntryForm {
    pub fn signature(&self) -> String {
        format!(
            "{} {}({})",
            self.result,
            self.name,
            self.parameters.join(", ")
        )
    }
}

/// The second form is for a shader that calls `st_assert`.
const IMAGE: &[EntryForm] = &[
    EntryForm {
        name: "mainImage",
        result: "void",
        parameters: &["out vec4 fragColor", "vec2 fragCoord"],
        code: "{ vec4 pixelColor = vec4(0.0); mainImage(pixelColor, gl_FragCoord.xy); gl_FragColor = pixelColor; }",
    },
    EntryForm {
        name: "mainImage",
        result: "void",
        parameters: &["out vec4 fragColor", "vec2 fragCoord"],
        code: "{
            vec4 pixelColor = vec4(0.0);
            mainImage(pixelColor, gl_FragCoord.xy);
            if (gl_FailedAssertion == 1u) pixelColor = vec4(1.0, 0.0, 0.0, 1.0);
            if (gl_FailedAssertion == 2u) pixelColor = vec4(0.0, 1.0, 0.0, 1.0);
            if (gl_FailedAssertion == 3u) pixelColor = vec4(0.0, 0.0, 1.0, 1.0);
            if (gl_FailedAssertion == 4u) pixelColor = vec4(1.0, 1.0, 0.0, 1.0);
            gl_FragColor = pixelColor;
        }",
    },
];

const CUBEMAP: &[EntryForm] = &[EntryForm {
    name: "mainCubemap",
    result: "void",
    parameters: &[
        "out vec4 fragColor",
        "vec2 fragCoord",
        "vec3 rayOrigin",
        "vec3 rayDirection",
    ],
    code: "{
        vec4 pixelColor = vec4(0.0);
        vec3 pixelRay = cubeFace * vec3(2.0 * gl_FragCoord.xy / iResolution.xy - 1.0, 1.0);
        mainCubemap(pixelColor, gl_FragCoord.xy, vec3(0.0), normalize(pixelRay));
        gl_FragColor = pixelColor;
    }",
}];

/// Each pixel of a picture 512 wide is one sample.
const SOUND: &[EntryForm] = &[
    EntryForm {
        name: "mainSound",
        result: "vec2",
        parameters: &["int samp", "float time"],
        code: "{
            int pixelSample = sampleOffset + int(gl_FragCoord.y) * 512 + int(gl_FragCoord.x);
            gl_FragColor = vec4(mainSound(pixelSample, float(pixelSample) / iSampleRate), 0.0, 1.0);
        }",
    },
    EntryForm {
        name: "mainSound",
        result: "vec2",
        parameters: &["float time"],
        code: "{
            int pixelSample = sampleOffset + int(gl_FragCoord.y) * 512 + int(gl_FragCoord.x);
            gl_FragColor = vec4(mainSound(float(pixelSample) / iSampleRate), 0.0, 1.0);
        }",
    },
];

const SHADER: &[EntryForm] = &[
    EntryForm {
        name: "main",
        result: "half4",
        parameters: &["float2 position"],
        code: "{ sk_FragColor = main(sk_FragCoord.xy); }",
    },
    EntryForm {
        name: "main",
        result: "half4",
        parameters: &[],
        code: "{ sk_FragColor = main(); }",
    },
];

const COLOR_FILTER: &[EntryForm] = &[EntryForm {
    name: "main",
    result: "half4",
    parameters: &["half4 color"],
    code: "{ sk_FragColor = main(sourceImage.eval(sk_FragCoord.xy)); }",
}];

const BLENDER: &[EntryForm] = &[EntryForm {
    name: "main",
    result: "half4",
    parameters: &["half4 source", "half4 destination"],
    code: "{ sk_FragColor = main(sourceImage.eval(sk_FragCoord.xy), destinationImage.eval(sk_FragCoord.xy)); }",
}];

const PROCESSOR: &[EntryForm] = &[EntryForm {
    name: "main",
    result: "void",
    parameters: &[],
    code: "{
        sk_InColor = sourceImage.eval(sk_FragCoord.xy);
        float2 unit = sk_FragCoord.xy / targetSize;
        sk_TransformedCoords2D = float2[](unit, unit, unit, unit);
        main();
        sk_FragColor = sk_OutColor;
    }",
}];

const PIPELINE_STAGE: &[EntryForm] = &[
    EntryForm {
        name: "main",
        result: "void",
        parameters: &["float x", "float y", "inout half4 color"],
        code: "{ sk_FragColor = sourceImage.eval(sk_FragCoord.xy); main(sk_FragCoord.x, sk_FragCoord.y, sk_FragColor); }",
    },
    EntryForm {
        name: "main",
        result: "void",
        parameters: &["int x", "int y", "inout half4 color"],
        code: "{ sk_FragColor = sourceImage.eval(sk_FragCoord.xy); main(int(sk_FragCoord.x), int(sk_FragCoord.y), sk_FragColor); }",
    },
    EntryForm {
        name: "main",
        result: "void",
        parameters: &["inout half4 color"],
        code: "{ sk_FragColor = sourceImage.eval(sk_FragCoord.xy); main(sk_FragColor); }",
    },
];

/// Empty where the user's `void main()` is itself the entry point.
pub fn entry_forms(profile: &Profile) -> &'static [EntryForm] {
    match (profile.dialect, profile.kind) {
        (Dialect::Shadertoy, ProgramKind::Cubemap) => CUBEMAP,
        (Dialect::Shadertoy, ProgramKind::Sound) => SOUND,
        (Dialect::Shadertoy, _) => IMAGE,
        (Dialect::Sksl, ProgramKind::Shader) => SHADER,
        (Dialect::Sksl, ProgramKind::ColorFilter) => COLOR_FILTER,
        (Dialect::Sksl, ProgramKind::Blender) => BLENDER,
        (Dialect::Sksl, ProgramKind::FragmentProcessor) => PROCESSOR,
        (Dialect::Sksl, ProgramKind::PipelineStage) => PIPELINE_STAGE,
        _ => &[],
    }
}
