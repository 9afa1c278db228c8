//! Draws `assets/port.wgsl` in Bevy, without a window, and checks a pixel in each quarter.
//!
//! That file is the Bevy preset of `source.glsl`, as a browser test keeps checking.

include!(concat!(env!("OUT_DIR"), "/material.rs"));

use bevy::asset::RenderAssetUsages;
use bevy::camera::RenderTarget;
use bevy::image::ImageSampler;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat, TextureUsages};
use bevy::window::ExitCondition;

const SIDE: u32 = 64;
const TOP_TEXEL: [u8; 4] = [0, 80, 160, 255];
const BOTTOM_TEXEL: [u8; 4] = [200, 40, 0, 255];

/// From the upper left: the texture, the time with the frame, the texture again, and `tint`.
const QUARTERS: [[u8; 4]; 4] = [
    TOP_TEXEL,
    [51, 153, 0, 255],
    BOTTOM_TEXEL,
    [51, 102, 204, 255],
];

/// The shader loads while the first frames are drawn.
const MOST_FRAMES: usize = 300;

#[derive(Resource, Default)]
struct Drawn(Vec<u8>);

fn main() {
    let windowless = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let renderer = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(windowless).set(renderer))
        .add_plugins(Material2dPlugin::<PortMaterial>::default())
        .init_resource::<Drawn>()
        .add_systems(Startup, set_scene);
    app.finish();
    app.cleanup();

    let mut found = Vec::new();
    for _ in 0..MOST_FRAMES {
        app.update();
        found = quarters_of(&app.world().resource::<Drawn>().0);
        let mut channels = found.iter().zip(QUARTERS.as_flattened());
        if !found.is_empty() && channels.all(|(a, b)| a.abs_diff(*b) <= 1) {
            return println!("Bevy draws the port: {found:?}");
        }
    }
    panic!("Bevy draws {found:?}, and not {QUARTERS:?}");
}

/// The channels of the pixel in the middle of each quarter.
fn quarters_of(pixels: &[u8]) -> Vec<u8> {
    let mut channels = Vec::new();
    for (x, y) in [(1, 1), (3, 1), (1, 3), (3, 3)] {
        let start = 4 * (y * SIDE / 4 * SIDE + x * SIDE / 4) as usize;
        channels.extend(pixels.iter().skip(start).take(4));
    }
    channels
}

fn set_scene(
    mut commands: Commands,
    mut images: ResMut<Assets<Image>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<PortMaterial>>,
) {
    let mut target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
    target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = images.add(target);
    commands.spawn((Camera2d, RenderTarget::from(target.clone())));
    commands.spawn(Readback::texture(target)).observe(
        |read: On<ReadbackComplete>, mut drawn: ResMut<Drawn>| drawn.0.clone_from(&read.data),
    );

    // As the port's comment asks: without sRGB, and upside down.
    let mut texture = Image::new(
        Extent3d {
            height: 2,
            ..default()
        },
        TextureDimension::D2,
        [BOTTOM_TEXEL, TOP_TEXEL].concat(),
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::default(),
    );
    texture.sampler = ImageSampler::nearest();
    let material = PortMaterial {
        size: Vec2::splat(SIDE as f32),
        time: 2.0,
        frame: 6.0,
        image_0: images.add(texture),
    };
    commands.spawn((
        Mesh2d(meshes.add(Rectangle::from_length(SIDE as f32))),
        MeshMaterial2d(materials.add(material)),
    ));
}
