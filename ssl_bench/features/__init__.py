"""What models compute from audio and geometry before anything is learned."""
