//! Our own versions of the files that shaders include from the site's library. Nothing is fetched.

pub struct Include {
    /// With its quotes or its angle brackets.
    pub path: &'static str,
    pub text: &'static str,
    /// Whether it gives just the numbers that the site's does.
    pub is_exact: bool,
}

pub const STRINGS: &str = "<string>";

pub const INCLUDES: [Include; 5] = [
    Include {
        path: STRINGS,
        text: include_str!("include/string.wgsl"),
        is_exact: true,
    },
    Include {
        path: "\"davidar/scan\"",
        text: include_str!("include/scan.wgsl"),
        is_exact: true,
    },
    Include {
        path: "\"Dave_Hoskins/hash\"",
        text: include_str!("include/hash.wgsl"),
        is_exact: false,
    },
    Include {
        path: "\"iq/noise_simplex_2d\"",
        text: include_str!("include/simplex_2d.wgsl"),
        is_exact: false,
    },
    Include {
        path: "\"nikat/noise_simplex_3d\"",
        text: include_str!("include/simplex_3d.wgsl"),
        is_exact: false,
    },
];
