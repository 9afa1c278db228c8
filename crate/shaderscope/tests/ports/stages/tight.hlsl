struct Particle { float3 position; float3 velocity; float2 life; };

cbuffer Settings {
    float late : packoffset(c2);
    float early : packoffset(c0.y);
};
RWStructuredBuffer<Particle> particles;

[numthreads(1, 1, 1)]
void main() {
    particles[0].position += particles[0].velocity;
    particles[0].velocity.y = 5 + late + early;
}
