pub fn above_controls(
    _: &crate::data::evidence::Purifications,
) -> Option<crate::data::evidence::Purifications> {
    None
}
