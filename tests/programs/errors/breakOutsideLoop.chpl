// `break` needs a loop.
break;
