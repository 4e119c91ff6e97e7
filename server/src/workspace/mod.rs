//! Settings, discovery and suppression: the one API that the front ends call.
